"""npm packages whose job the browser now does."""

from typing import NamedTuple


class Row(NamedTuple):
    replacement: str
    year: int  # from which every major browser has it (Baseline, in web-features)
    node: int = 0  # the first Node.js that has it, if code may need it there
    is_in_jsdom: bool = True
    how: str = ""  # what else to know, so that the code does the same afterwards
    lacks: str = ""  # what only the package has


_FETCH = Row("fetch", 2017, node=18, is_in_jsdom=False)
_DATE_INPUT = Row(
    '<input type="date">', 2021, lacks="The browser's picker has no ranges, formats or themes."
)

PACKAGES = {
    "abortcontroller-polyfill": Row("AbortController", 2019, node=15),
    "array-flatten": Row(
        "Array.prototype.flat",
        2020,
        node=11,
        how="Pass `Infinity`, or only one level is flattened.",
    ),
    "array-includes": Row("Array.prototype.includes", 2016, node=6),
    "copy-to-clipboard": Row(
        "navigator.clipboard.writeText",
        2020,
        is_in_jsdom=False,
        how="It returns a promise.",
        lacks="The browser's own needs HTTPS or localhost.",
    ),
    "dialog-polyfill": Row("<dialog>", 2022, is_in_jsdom=False),
    "es6-promise": Row("Promise", 2018, node=10),  # with finally
    "flatpickr": _DATE_INPUT,
    "focus-visible": Row(
        ":focus-visible",
        2022,
        how="It takes the place of the class `.focus-visible` in your styles.",
    ),
    "intersection-observer": Row("IntersectionObserver", 2019, is_in_jsdom=False),
    "isarray": Row("Array.isArray", 2015),
    "isomorphic-fetch": _FETCH._replace(how="On a server, that takes Node.js 18."),
    "left-pad": Row(
        "String.prototype.padStart", 2017, node=8, how="Turn a number into a string first."
    ),
    "object-assign": Row("Object.assign", 2015, node=4),
    "picturefill": Row("<picture>", 2016),
    "pikaday": _DATE_INPUT,
    "promise-polyfill": Row("Promise", 2020, node=15),  # with allSettled and any
    "repeat-string": Row("String.prototype.repeat", 2015, node=4),
    "resize-observer-polyfill": Row("ResizeObserver", 2020, is_in_jsdom=False),
    "smoothscroll-polyfill": Row('scrollTo({ behavior: "smooth" })', 2022, is_in_jsdom=False),
    "stickyfilljs": Row("position: sticky", 2019),
    "unfetch": _FETCH,
    "url-search-params-polyfill": Row("URLSearchParams", 2018, node=10),
    "whatwg-fetch": _FETCH,
    "wicg-inert": Row("inert", 2023, is_in_jsdom=False),
}

"""Packages whose job the platform now does.

For Python, the version is the first whose standard library covers what the package is used for, by
the library reference. For npm, it is the year from which every major browser has the replacement
(Baseline, in web-features).
"""

# package: (replacement, first version)
PYTHON: dict[str, tuple[str, tuple[int, int]]] = {
    "argparse": ("argparse", (3, 2)),
    "astunparse": ("ast.unparse", (3, 9)),
    "async-exit-stack": ("contextlib.AsyncExitStack", (3, 7)),
    "async-generator": ("contextlib.aclosing", (3, 10)),
    "async-timeout": ("asyncio.timeout", (3, 11)),
    "asyncio": ("asyncio", (3, 4)),
    "asynctest": ("unittest.IsolatedAsyncioTestCase", (3, 8)),
    "backports-cached-property": ("functools.cached_property", (3, 8)),
    "backports-datetime-fromisoformat": ("datetime.datetime.fromisoformat", (3, 11)),
    "backports-functools-lru-cache": ("functools.lru_cache", (3, 3)),
    "backports-lzma": ("lzma", (3, 3)),
    "backports-shutil-which": ("shutil.which", (3, 3)),
    "backports-strenum": ("enum.StrEnum", (3, 11)),
    "backports-zoneinfo": ("zoneinfo", (3, 9)),
    "backports-zstd": ("compression.zstd", (3, 14)),
    "cached-property": ("functools.cached_property", (3, 8)),
    "configparser": ("configparser", (3, 2)),
    "contextlib2": ("contextlib", (3, 10)),
    "contextvars": ("contextvars", (3, 7)),
    "dataclasses": ("dataclasses", (3, 7)),
    "enum34": ("enum", (3, 4)),
    "exceptiongroup": ("ExceptionGroup", (3, 11)),
    "faulthandler": ("faulthandler", (3, 3)),
    "funcsigs": ("inspect.signature", (3, 3)),
    "futures": ("concurrent.futures", (3, 2)),
    "graphlib-backport": ("graphlib", (3, 9)),
    "importlib-metadata": ("importlib.metadata", (3, 10)),  # provisional before that
    "importlib-resources": ("importlib.resources.files", (3, 9)),
    "ipaddress": ("ipaddress", (3, 3)),
    "mock": ("unittest.mock", (3, 8)),  # with AsyncMock
    "monotonic": ("time.monotonic", (3, 3)),
    "ordereddict": ("collections.OrderedDict", (3, 1)),
    "pathlib": ("pathlib", (3, 4)),
    "pathlib2": ("pathlib", (3, 6)),
    "pickle5": ("pickle.PickleBuffer", (3, 8)),
    "pkgutil-resolve-name": ("pkgutil.resolve_name", (3, 9)),
    "pyblake2": ("hashlib.blake2b", (3, 6)),
    "pytz": ("zoneinfo", (3, 9)),
    "scandir": ("os.scandir", (3, 5)),
    "selectors34": ("selectors", (3, 4)),
    "singledispatch": ("functools.singledispatch", (3, 8)),  # with singledispatchmethod
    "statistics": ("statistics", (3, 4)),
    "subprocess32": ("subprocess.run", (3, 5)),
    "taskgroup": ("asyncio.TaskGroup", (3, 11)),
    "tomli": ("tomllib", (3, 11)),
    "typed-ast": ("ast.parse", (3, 8)),  # with type comments
    "typing": ("typing", (3, 5)),
    "unittest2": ("unittest", (3, 5)),
    "uuid": ("uuid", (3, 0)),
    "whichcraft": ("shutil.which", (3, 3)),
}

# package: (replacement, first year)
NPM: dict[str, tuple[str, int]] = {
    "abortcontroller-polyfill": ("AbortController", 2019),
    "array-flatten": ("Array.prototype.flat", 2020),
    "array-includes": ("Array.prototype.includes", 2016),
    "copy-to-clipboard": ("navigator.clipboard.writeText", 2020),
    "dialog-polyfill": ("<dialog>", 2022),
    "es6-promise": ("Promise", 2015),
    "flatpickr": ('<input type="date">', 2021),
    "focus-visible": (":focus-visible", 2022),
    "intersection-observer": ("IntersectionObserver", 2019),
    "isarray": ("Array.isArray", 2015),
    "isomorphic-fetch": ("fetch", 2017),
    "left-pad": ("String.prototype.padStart", 2017),
    "object-assign": ("Object.assign", 2015),
    "picturefill": ("<picture>", 2016),
    "pikaday": ('<input type="date">', 2021),
    "promise-polyfill": ("Promise", 2015),
    "repeat-string": ("String.prototype.repeat", 2015),
    "resize-observer-polyfill": ("ResizeObserver", 2020),
    "smoothscroll-polyfill": ("scroll-behavior: smooth", 2022),
    "stickyfilljs": ("position: sticky", 2019),
    "unfetch": ("fetch", 2017),
    "url-search-params-polyfill": ("URLSearchParams", 2018),
    "whatwg-fetch": ("fetch", 2017),
    "wicg-inert": ("inert", 2023),
}

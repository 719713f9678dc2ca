"""Python packages whose job the standard library now does."""

from collections.abc import Mapping
from typing import NamedTuple

from ratchet_gate.manifests.model import Version


class Row(NamedTuple):
    replacement: str
    since: Version  # the first Python that covers what the package is used for, by its reference
    how: str = ""  # what else to know, so that the code does the same afterwards
    lacks: str = ""  # what only the package has
    lacks_names: tuple[str, ...] = ()  # the same, where it matters only if the code names these
    # For a backport that follows Python: the newest release that each Python has all of, by the
    # package's own README or changelog.
    releases: Mapping[Version, Version] | None = None


_TZDATA = "Depend on `tzdata` if the code runs on Windows, or on any system without time zone data."

PACKAGES = {
    "argparse": Row("argparse", (3, 2)),
    "astunparse": Row("ast.unparse", (3, 9), how="For `dump`, give `ast.dump` an `indent`."),
    "async-exit-stack": Row("contextlib.AsyncExitStack", (3, 7)),
    "async-generator": Row(
        "contextlib.aclosing",
        (3, 10),
        how="Write `async def` with `yield` for its decorator.",
        lacks="Python has nothing like `yield_from_`.",
    ),
    "async-timeout": Row("asyncio.timeout", (3, 11)),
    "asyncio": Row("asyncio", (3, 4)),
    "asynctest": Row(
        "unittest.IsolatedAsyncioTestCase",
        (3, 8),
        how="For `CoroutineMock`, use `unittest.mock.AsyncMock`.",
        lacks="Python has no `ClockedTestCase`, and no mocks of selectors.",
    ),
    "backports-cached-property": Row("functools.cached_property", (3, 8)),
    "backports-datetime-fromisoformat": Row("datetime.datetime.fromisoformat", (3, 11)),
    "backports-functools-lru-cache": Row("functools.lru_cache", (3, 3)),
    "backports-lzma": Row("lzma", (3, 3)),
    "backports-shutil-which": Row("shutil.which", (3, 3)),
    "backports-strenum": Row("enum.StrEnum", (3, 11)),
    "backports-zoneinfo": Row("zoneinfo", (3, 9), how=_TZDATA),
    "backports-zstd": Row("compression.zstd", (3, 14)),
    "cached-property": Row(
        "functools.cached_property",
        (3, 8),
        lacks="Python's has no time limit, no form for coroutines, and no lock since 3.12.",
    ),
    "configparser": Row(
        "configparser",
        (3, 2),
        releases={
            (3, 2): (3, 2),
            (3, 5): (3, 5),
            (3, 7): (3, 7),
            (3, 8): (4, 0),
            (3, 9): (5, 0),
            (3, 10): (5, 2),
            (3, 11): (5, 3),
            (3, 12): (6, 0),
            (3, 13): (7, 0),
            (3, 14): (7, 2),
        },
    ),
    "contextlib2": Row("contextlib", (3, 10)),
    "contextvars": Row("contextvars", (3, 7)),
    "dataclasses": Row("dataclasses", (3, 7)),
    "enum34": Row("enum", (3, 4)),
    "exceptiongroup": Row(
        "ExceptionGroup",
        (3, 11),
        how="For `catch`, write `except*`.",
        releases={(3, 11): (1, 1), (3, 13): (1, 3)},
    ),  # 1.2 has the `suppress` of 3.12.1
    "faulthandler": Row("faulthandler", (3, 3)),
    "funcsigs": Row("inspect.signature", (3, 3)),
    "futures": Row("concurrent.futures", (3, 2)),
    "graphlib-backport": Row("graphlib", (3, 9)),
    "importlib-metadata": Row(
        "importlib.metadata",
        (3, 10),  # provisional before that
        releases={(3, 10): (4, 6), (3, 11): (4, 13), (3, 12): (6, 5), (3, 13): (7, 0)},
    ),
    "importlib-resources": Row(
        "importlib.resources.files",
        (3, 9),
        releases={
            (3, 9): (1, 3),
            (3, 10): (5, 0),
            (3, 11): (5, 7),
            (3, 12): (5, 12),
            (3, 13): (6, 0),
            (3, 15): (7, 1),
        },
    ),
    "ipaddress": Row("ipaddress", (3, 3)),
    "mock": Row(
        "unittest.mock",
        (3, 8),  # with AsyncMock
        releases={(3, 8): (4, 0), (3, 12): (5, 0), (3, 13): (5, 1), (3, 14): (5, 2)},
    ),
    "monotonic": Row("time.monotonic", (3, 3)),
    "ordereddict": Row("collections.OrderedDict", (3, 1)),
    "pathlib": Row("pathlib", (3, 4)),
    "pathlib2": Row("pathlib", (3, 6)),
    "pickle5": Row("pickle", (3, 8)),  # with protocol 5
    "pkgutil-resolve-name": Row("pkgutil.resolve_name", (3, 9)),
    "pyblake2": Row("hashlib.blake2b", (3, 6)),
    "pytz": Row(
        "zoneinfo",
        (3, 9),
        how=f"For `zone.localize(time)`, write `time.replace(tzinfo=zone)`. {_TZDATA}",
        lacks_names=(
            "country_timezones",
            "country_names",
            "AmbiguousTimeError",
            "NonExistentTimeError",
        ),
    ),
    "scandir": Row("os.scandir", (3, 5), how="For `walk`, use `os.walk`."),
    "selectors34": Row("selectors", (3, 4)),
    "singledispatch": Row("functools.singledispatch", (3, 8)),  # with singledispatchmethod
    "statistics": Row("statistics", (3, 4)),
    "subprocess32": Row("subprocess.run", (3, 5)),
    "taskgroup": Row(
        "asyncio.TaskGroup",
        (3, 11),
        how="`Runner` and `timeout` are in `asyncio` too.",
        releases={(3, 11): (0, 1), (3, 13): (0, 2)},
    ),  # 0.2 is from 3.12.8
    # Its 2.4 reads TOML 1.1.
    "tomli": Row("tomllib", (3, 11), releases={(3, 11): (2, 3), (3, 15): (2, 5)}),
    "typed-ast": Row(
        "ast.parse", (3, 8), how="Pass `type_comments=True`.", lacks="`ast` cannot parse Python 2."
    ),
    "typing": Row("typing", (3, 5)),
    "unittest2": Row("unittest", (3, 5)),
    "uuid": Row("uuid", (3, 0)),
    "whichcraft": Row("shutil.which", (3, 3)),
}

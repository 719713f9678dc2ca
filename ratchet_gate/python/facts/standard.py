"""The parts of the standard library that every platform has, each with its first Python.

Left out is what a platform or a build may lack, such as `fcntl`, `ssl` and `sqlite3`, and what a
later Python has removed.
"""

import sys

_SINCE = {
    (3, 6): """
        __future__ abc argparse array ast asyncio atexit base64 binascii bisect builtins calendar
        codecs collections collections.abc concurrent concurrent.futures configparser contextlib
        copy csv datetime decimal difflib dis email enum errno filecmp fileinput fnmatch fractions
        functools gc getpass gettext glob hashlib heapq hmac html html.parser http http.client
        http.server importlib importlib.util inspect io ipaddress itertools json keyword locale
        logging logging.config logging.handlers math mimetypes numbers operator os os.path pathlib
        pickle pkgutil platform pprint queue random re secrets shlex shutil signal socket stat
        statistics string struct subprocess sys sysconfig tarfile tempfile textwrap threading time
        timeit token tokenize traceback types typing unicodedata unittest unittest.mock urllib
        urllib.error urllib.parse urllib.request uuid warnings weakref webbrowser
        xml.etree.ElementTree zipfile
        abc.ABC abc.abstractmethod collections.Counter collections.OrderedDict
        collections.defaultdict collections.deque collections.namedtuple collections.abc.Callable
        collections.abc.Iterable collections.abc.Iterator collections.abc.Mapping
        collections.abc.MutableMapping collections.abc.Sequence
        concurrent.futures.ThreadPoolExecutor concurrent.futures.as_completed
        configparser.ConfigParser contextlib.contextmanager
        contextlib.suppress copy.deepcopy datetime.date datetime.datetime datetime.timedelta
        datetime.timezone decimal.Decimal difflib.SequenceMatcher enum.Enum functools.lru_cache
        functools.partial functools.wraps importlib.import_module io.BytesIO io.StringIO
        json.JSONDecodeError json.dumps json.loads pathlib.Path shutil.which typing.Any
        typing.Callable typing.Dict typing.List typing.Optional typing.Tuple typing.Union
        typing.TYPE_CHECKING urllib.parse.quote urllib.parse.urlencode urllib.parse.urljoin
        urllib.parse.urlparse urllib.request.urlopen uuid.uuid4
        collections.abc.Awaitable collections.abc.Generator collections.abc.Set functools.reduce
        concurrent.futures.ProcessPoolExecutor os.environ os.getenv threading.Event threading.Lock
        threading.RLock threading.Thread typing.AsyncIterator typing.Awaitable typing.ClassVar
        typing.Generator typing.Generic typing.IO typing.Iterable typing.Iterator typing.Mapping
        typing.NamedTuple typing.Sequence typing.Set typing.Type typing.TypeVar typing.cast
        typing.overload urllib.error.HTTPError urllib.error.URLError urllib.request.Request
    """,
    (3, 7): """
        contextvars dataclasses importlib.resources contextlib.asynccontextmanager
        contextlib.nullcontext contextvars.ContextVar dataclasses.asdict dataclasses.dataclass
        dataclasses.field
    """,
    (3, 8): """
        importlib.metadata importlib.metadata.PackageNotFoundError importlib.metadata.entry_points
        importlib.metadata.version functools.cached_property typing.Final typing.Literal
        typing.Protocol typing.TypedDict typing.get_args typing.get_origin typing.runtime_checkable
    """,
    (3, 9): """
        graphlib zoneinfo functools.cache importlib.resources.files typing.Annotated
        zoneinfo.ZoneInfo
    """,
    (3, 10): """
        itertools.pairwise types.UnionType typing.ParamSpec typing.TypeAlias typing.TypeGuard
    """,
    (3, 11): """
        tomllib datetime.UTC enum.StrEnum tomllib.load tomllib.loads typing.Never typing.NotRequired
        typing.Required typing.Self typing.Unpack typing.assert_never
    """,
    (3, 12): "itertools.batched typing.override",
    (3, 13): "typing.ReadOnly typing.TypeIs warnings.deprecated",
    (3, 14): "annotationlib string.templatelib",
}

# These change something when they are imported.
ACTIVE_MODULES = {"readline", "rlcompleter", "this", "antigravity", "site"}

FIRST_PYTHON: dict[str, tuple[int, int]] = {}
for _version, _names in _SINCE.items():
    FIRST_PYTHON |= dict.fromkeys(_names.split(), _version)

# The base of each error that programs often name, and that is no builtin.
ERROR_BASES = {
    "binascii.Error": "builtins.ValueError",
    "json.JSONDecodeError": "builtins.ValueError",
    "json.decoder.JSONDecodeError": "builtins.ValueError",
    "socket.gaierror": "builtins.OSError",
    "ssl.SSLError": "builtins.OSError",
    "subprocess.CalledProcessError": "subprocess.SubprocessError",
    "subprocess.TimeoutExpired": "subprocess.SubprocessError",
    "tomllib.TOMLDecodeError": "builtins.ValueError",
    "urllib.error.HTTPError": "urllib.error.URLError",
    "urllib.error.URLError": "builtins.OSError",
}

# The modules that only some Pythons have, so that the answer does not depend on the running one.
_ADDED = "annotationlib compression profiling test tomllib"
_REMOVED_AFTER = {
    (3, 8): "dummy_threading macpath",
    (3, 9): "formatter parser symbol",
    (3, 10): "binhex",
    (3, 11): "asynchat asyncore distutils imp smtpd",
    (3, 12): """
        aifc audioop cgi cgitb chunk crypt imghdr lib2to3 mailcap msilib nis nntplib ossaudiodev
        pipes sndhdr spwd sunau telnetlib uu xdrlib
    """,
    (3, 14): "sre_compile sre_constants sre_parse",
}


def is_standard(module: str, lowest_python: tuple[int, int] = (3, 0)) -> bool:
    """In some Python from that one on."""
    for last, names in _REMOVED_AFTER.items():
        if module in names.split():
            return lowest_python <= last
    return module in sys.stdlib_module_names or module in _ADDED.split() or module.startswith("_")

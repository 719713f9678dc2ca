"""What a path alone says about a file. Letter case never matters."""

import re
from functools import cache

_CODE_SUFFIXES = """
    py pyi pyw pyx pxd  js jsx mjs cjs ts tsx mts cts vue svelte astro coffee elm
    html htm css scss sass less styl jinja jinja2 j2 erb ejs hbs haml pug twig razor cshtml jsp
    c h cc cpp cxx hh hpp hxx cu cuh m mm s asm  rs go zig nim d v sv vhd vhdl odin mojo cr
    java kt kts scala groovy clj cljs cljc  cs fs fsx vb  swift dart  rb rake php pl pm lua tcl r jl
    ex exs erl hrl gleam hs ml mli lisp el scm rkt  f f90 f95 cob pas adb ads  sol gd vim
    sh bash zsh fish ps1 psm1 bat cmd awk  sql graphql gql proto thrift  glsl hlsl wgsl metal
"""
_CODE = frozenset(_CODE_SUFFIXES.split())
# Each is searched for in "/" + path: a pattern that starts with a literal is several times as fast.
_TEST = re.compile(
    r"/((tests?|__tests__|spec|e2e|fixtures|testdata)/"
    r"|(test_[^/]*\.py|[^/]*(_test|\.test|\.spec)\.[^/]*|tests\.py|conftest\.py)$)"
)
_GENERATED_OR_VENDORED = re.compile(
    r"/((migrations|alembic/versions|_{0,2}generated_{0,2}|_?vendor(ed)?|third[-_]?party"
    r"|node_modules|bower_components|jspm_packages|site-packages|__pypackages__|\.?venv"
    r"|\.yarn|\.pixi|\.mvn|\.dart_tool)/"
    # The loaders that package managers and build tools write.
    r"|(\.pnp\.(c?js|loader\.mjs)|gradlew(\.bat)?|mvnw(\.cmd)?|renv/activate\.r|packrat/init\.r)$"
    r"|[^/]*(\.min\.(js|css)|_pb2(_grpc)?\.pyi?|\.pb\.(go|cc|h)|\.(g|freezed)\.dart"
    r"|[._]generated\.\w+)$)"
)
_FIXTURES = ("fixtures", "testdata")
_TOOL_SETTINGS = re.compile(r"/(([^/]*\.config|\.[^/]*rc)\.[cm]?[jt]s|build\.gradle\.kts)$")
_DOCS_FOLDER = re.compile(r"/docs?/")
_PROSE = (".md", ".mdx", ".rst", ".txt", ".adoc")
_DATA_SUFFIXES = """
    png jpg jpeg gif webp ico svg pdf  mp3 mp4 wav webm mov  ttf otf woff woff2 eot
    zip gz bz2 xz tar whl jar so dll pyc  po pot mo  lock log map css scss  patch diff sarif
    csv tsv jsonl parquet npy npz pkl pt onnx safetensors bin db sqlite sqlite3
    bmp tif tiff flac ogg avi mkv  7z tgz zst rar exe o a dylib class wasm
    h5 hdf5 nc mat arrow feather avro orc pth ckpt gguf joblib pickle tfrecord xls xlsx docx pptx
"""
_DATA = frozenset(_DATA_SUFFIXES.split())
_MOST_EVIDENCE_BYTES = 200_000  # a larger file is data, and holds most words by chance
_MOST_NOTEBOOK_BYTES = 20_000_000  # it holds its plots too


def name(path: str) -> str:
    return path.rpartition("/")[2]


def parent(path: str) -> str:
    return path.rpartition("/")[0]


def module_name(path: str) -> str:
    """The last name by which a Python file is imported."""
    return name(without_suffix(path).removesuffix("/__init__"))


def has_suffix(path: str) -> bool:
    return "." in name(path)


def without_suffix(path: str) -> str:
    return path.rpartition(".")[0] if has_suffix(path) else path


def join(folder: str, child: str) -> str:
    return f"{folder}/{child}" if folder else child


def ancestors(path: str) -> list[str]:
    """The folders above a path, nearest first. The repository's root is the empty string."""
    parts = path.split("/")
    return ["/".join(parts[:depth]) for depth in reversed(range(len(parts)))]


def is_within(path: str, folder: str) -> bool:
    return folder in ("", path) or path.startswith(folder + "/")


def is_code(path: str) -> bool:
    _, dot, suffix = name(path).rpartition(".")
    return bool(dot) and suffix.lower() in _CODE


def may_be_code(path: str) -> bool:
    """A script may have no suffix."""
    return is_code(path) or not has_suffix(path)


def is_python(path: str) -> bool:
    return path.lower().endswith((".py", ".pyw"))


@cache  # it is asked of every file, for both sides of a change
def is_test(path: str) -> bool:
    return bool(_TEST.search("/" + path.lower()))


def is_atop_tests(path: str) -> bool:
    """Directly in a folder of tests, where a manifest says what they need and is no fixture."""
    folder = parent(path).lower()
    is_outermost = is_test(f"{folder}/") and not is_test(f"{parent(folder)}/")
    return is_outermost and name(folder) not in _FIXTURES


def is_generated_or_vendored(path: str) -> bool:
    return bool(_GENERATED_OR_VENDORED.search("/" + path.lower()))


def is_installed(path: str) -> bool:
    """Other people's packages are not even evidence."""
    lowered = f"/{path.lower()}"
    return "/node_modules/" in lowered or "/site-packages/" in lowered


def is_data(path: str) -> bool:
    _, dot, suffix = path.rpartition(".")
    return bool(dot) and suffix.lower() in _DATA


def most_evidence_bytes(path: str) -> int:
    """The size up to which a template or a file of settings is searched for names."""
    return _MOST_NOTEBOOK_BYTES if path.lower().endswith(".ipynb") else _MOST_EVIDENCE_BYTES


def is_tool_settings(path: str) -> bool:
    return bool(_TOOL_SETTINGS.search("/" + path.lower()))


def docs_folder(path: str) -> str | None:
    """The outermost `doc` or `docs` folder above a path."""
    match = _DOCS_FOLDER.search("/" + path.lower())
    if not match:
        return None
    return path[: match.end() - len("//")]


def is_example(path: str) -> bool:
    return not {"example", "examples"}.isdisjoint(parent(path).split("/"))


def is_manual(path: str) -> bool:
    """Prose for users: a README, or a page in a docs folder."""
    if not path.lower().endswith(_PROSE) or is_installed(path):
        return False
    return name(path).lower().startswith("readme") or docs_folder(path) is not None


def may_refer_to_python(path: str) -> bool:
    """Any file that a program may take names from, but for Python itself."""
    lowered = path.lower()
    if lowered.endswith(_PROSE):
        return "template" in lowered
    if is_data(path) or is_python(path):
        return False
    return not (is_test(path) or is_generated_or_vendored(path))

"""What a path says about a file. Letter case never matters."""

import re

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
    r"|node_modules|site-packages|\.?venv|\.yarn)/"
    r"|[^/]*(\.min\.(js|css)|_pb2(_grpc)?\.pyi?|\.pb\.(go|cc|h)|\.(g|freezed)\.dart|[._]generated\.\w+)$)"
)
_TOOL_SETTINGS = re.compile(r"/(([^/]*\.config|\.[^/]*rc)\.[cm]?[jt]s|build\.gradle\.kts)$")
_REQUIREMENTS = re.compile(r"/([^/]*requirements[^/]*|requirements/.*)\.(txt|in)$")
_NO_REQUIREMENTS = re.compile(r"constraint|^(readme|licen[cs]e)\.|^(apt|apk|brew|system)[-_.]")
_CONDA = re.compile(r"(.*[-_.])?(environment|conda|env)([-_.].*)?\.ya?ml")
_MANIFEST_NAMES = (
    *("pyproject.toml", "setup.py", "setup.cfg", "hatch.toml", "pipfile"),
    *("package.json", "cargo.toml", "go.mod", "gemfile", "composer.json"),
)
_DOCS_FOLDER = re.compile(r"/docs?/")
_PROSE = (".md", ".mdx", ".rst", ".txt", ".adoc")


def name(path: str) -> str:
    return path.rpartition("/")[2]


def parent(path: str) -> str:
    return path.rpartition("/")[0]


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
    return is_code(path) or "." not in name(path)


def is_python(path: str) -> bool:
    return path.lower().endswith((".py", ".pyw"))


def is_test(path: str) -> bool:
    return bool(_TEST.search("/" + path.lower()))


def is_generated_or_vendored(path: str) -> bool:
    return bool(_GENERATED_OR_VENDORED.search("/" + path.lower()))


def is_tool_settings(path: str) -> bool:
    return bool(_TOOL_SETTINGS.search("/" + path.lower()))


def manifest_kind(path: str) -> str | None:
    """The format that a file's name promises."""
    own_name = name(path).lower()
    if own_name in _MANIFEST_NAMES:
        return own_name
    if own_name.endswith((".txt", ".in")) and _REQUIREMENTS.search("/" + path.lower()):
        return None if _NO_REQUIREMENTS.search(own_name) else "requirements"
    return "conda" if own_name.endswith("ml") and _CONDA.fullmatch(own_name) else None


def may_declare_dependencies(path: str) -> bool:
    """A manifest, or a file that one could include."""
    is_other = is_code(path) or path.lower().endswith((".md", ".rst", ".json", ".yml", ".yaml"))
    return bool(manifest_kind(path)) or not is_other


def docs_folder(path: str) -> str | None:
    """The outermost `doc` or `docs` folder above a path."""
    match = _DOCS_FOLDER.search("/" + path.lower())
    return path[: match.end() - 2] if match else None


def is_manual(path: str) -> bool:
    """Prose for users: a README, or a page in a docs folder."""
    is_readme = name(path).lower().startswith("readme")
    return path.lower().endswith(_PROSE) and (is_readme or docs_folder(path) is not None)


def glob_pattern(glob: str) -> re.Pattern[str]:
    """A glob read as in .gitignore: it covers all below a folder, and a slash ties it to the root."""
    glob = glob.rstrip("/")
    anywhere = "" if "/" in glob else "(.*/)?"
    wildcards = {"**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    pieces = re.split(r"(\*\*/|\*\*|\*|\?)", glob.removeprefix("./").removeprefix("/"))
    body = "".join(wildcards.get(piece) or re.escape(piece) for piece in pieces)
    return re.compile(rf"{anywhere}{body}(/|\Z)", re.DOTALL)

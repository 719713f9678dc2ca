"""Which files are manifests, and of which format.

Every check imports this file. So it names the readers without importing them, and leaves its
regular expressions for `re` to compile on first use.
"""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from ratchet_gate import paths
from ratchet_gate.git.change import Snapshot
from ratchet_gate.manifests import script_block
from ratchet_gate.manifests.line_comments import split_comments
from ratchet_gate.text import decode

PYTHON = "python"
PNPM_WORKSPACE = "pnpm-workspace.yaml"

_CONDA_NAME = r"(.*[-_.])?(environment|conda|env)([-_.].*)?\.ya?ml"  # gpu-env.dev.yml
_CONDA_FOLDER = r"/(requirements|deps|envs?|environments?|conda([-_]\w+)?)/[^/]*$"  # ci/deps/a.yml
_SIGNS_OF_CONDA = (r"(?m)^dependencies:", r"(?m)^channels:|^ *- *(python|pip)\b *([<>=:\d]|$)")
# /dev-requirements.txt, or /requirements/base.in
_LIST_PATH = r"/([^/]*requirements[^/]*|requirements/.*)\.(txt|in|pip)$"
_NO_LIST_NAME = r"constraint|^(readme|licen[cs]e)\."
# requirements_apt.txt or requirements/system/base.txt, but not requirements-system-tests.txt
_SYSTEM_WORD = r"""(?x) (?<![a-z]) (?<!build[-_])
    ( apt | apk | (home)?brew | yum | dnf | rpms? | debs? | dpkg | pacman | zypper | choco | bindep
    | system | sys | os | debian | ubuntu | alpine | fedora | centos | rhel )
    (?![a-z]) (?![-_]test)"""
_PIP_VERSION = r"(?m)^[\w.,\[\]-]+(==|>=|~=)\d"
_PLAIN_ENTRY = r"-+[a-z]\S* .+|\w[\w.-]*(\[.*\])? *([<>=!~;@].*)?"
_START_BYTES = 4000
_BUILD_TOOL = r"\b(setuptools|distutils|skbuild)\b"
_CALL_OF_BUNDLER = r"(?m)^[ \t]*(gem|eval_gemfile)[ (]"
_NO_GEMFILE = (".lock", ".md", ".tt", ".ronn")
# A manifest can include a file of any name. Most commits have one of these, and it is seldom so.
_SELDOM_INCLUDED = (".md", ".rst", ".yml", ".yaml")


class Format(NamedTuple):
    reader: str  # the module of this package that has its `parse`
    ecosystem: str
    signs: tuple[str, ...] = ()  # where other files have its name: what its text must match
    # Given the path and content of a file that does not parse: whether only its name came close,
    # so that it is passed over and not called malformed.
    is_lookalike: Callable[[str, bytes], bool] = lambda _path, _data: False


def _is_prose(path: str, _data: bytes) -> bool:
    """As a page such as docs/install-requirements.txt is."""
    return paths.is_manual(path) and not paths.name(path).lower().startswith("requirements")


def _is_other_yaml(path: str, data: bytes) -> bool:
    """Other tools have templates with names such as env.yml."""
    if paths.name(path).lower().startswith("environment."):
        return False
    return "dependencies" not in decode(data)


SCRIPT = Format("script", PYTHON)
REQUIREMENTS = Format("requirements", PYTHON, is_lookalike=_is_prose)
_BY_NAME = {
    "pyproject.toml": Format("pyproject", PYTHON),
    "setup.py": Format("setup_py", PYTHON, signs=(_BUILD_TOOL,)),  # else it is a plain module
    "setup.cfg": Format("setup_cfg", PYTHON),
    "pipfile": Format("pipfile", PYTHON),
    "pixi.toml": Format("pixi", PYTHON),
    "hatch.toml": Format("hatch", PYTHON),
    "package.json": Format("package_json", "npm"),
    PNPM_WORKSPACE: Format("pnpm_workspace", "npm"),
    "cargo.toml": Format("cargo", "cargo"),
    "go.mod": Format("go_mod", "go"),
    "gemfile": Format("gemfile", "gem"),
    "appraisals": Format("gemfile", "gem"),
    "gems.rb": Format("gemfile", "gem", signs=(_CALL_OF_BUNDLER,)),  # else it is a plain module
    "composer.json": Format("composer", "composer"),
}


def format_of(path: str, snapshot: Snapshot) -> Format | None:
    """The format of a manifest, or None for any other file."""
    file_format = _format_by_name(path)
    if file_format and file_format.signs:
        text = decode(snapshot.read(path))
        if not all(re.search(sign, text) for sign in file_format.signs):
            return None
    return file_format


def has_manifest_name(path: str) -> bool:
    return _format_by_name(path) is not None


def is_manifest(path: str, snapshot: Snapshot) -> bool:
    return format_of(path, snapshot) is not None


def _format_by_name(path: str) -> Format | None:
    """It is asked of every file, so the name's ends rule out most before any search."""
    path = "/" + path.lower()
    name = paths.name(path)
    if name in _BY_NAME:
        return _BY_NAME[name]
    if name.endswith((".yml", ".yaml")):
        if re.fullmatch(_CONDA_NAME, name):
            return Format("conda", PYTHON, is_lookalike=_is_other_yaml)
        if re.search(_CONDA_FOLDER, path):
            return Format("conda", PYTHON, signs=_SIGNS_OF_CONDA)
    if name.endswith((".txt", ".in", ".pip")):
        match = re.search(_LIST_PATH, path)
        if match and not re.search(_NO_LIST_NAME, name):
            if re.search(_SYSTEM_WORD, match[1]):  # then it is for apt or the like
                return REQUIREMENTS._replace(signs=(_PIP_VERSION,))
            return REQUIREMENTS
    if name.startswith(("gemfile.", "gemfile-")) or name.endswith((".gemspec", ".gemfile")):
        # Gemfile.rails7 is one, but not Gemfile.lock or code such as gemfile.py.
        is_other = paths.is_code(name) or name.endswith(_NO_GEMFILE)
        return None if is_other else _BY_NAME["gemfile"]
    return None


def may_declare_dependencies(changed: Collection[str], snapshot: Snapshot) -> bool:
    """Whether any of these files may be a manifest, or one that a manifest includes."""
    content_tests = {}
    for path in changed:
        lowered = path.lower()
        if has_manifest_name(path):
            return True
        if paths.is_python(path):
            content_tests[path] = script_block.may_have_one
        elif lowered.endswith(".rb"):
            content_tests[path] = _may_declare_gems
        elif lowered.endswith(_SELDOM_INCLUDED):
            content_tests[path] = _begins_like_a_list
        elif not paths.is_code(path) and not _is_other_json(lowered):
            return True
    return any(content_tests[path](data) for path, data in snapshot.stream(content_tests))


def _may_declare_gems(data: bytes) -> bool:
    return bool(re.search(_CALL_OF_BUNDLER, decode(data)))


def _begins_like_a_list(data: bytes) -> bool:
    """Whether its first two lines, apart from comments, could be requirements."""
    code_lines, _ = split_comments(decode(data[:_START_BYTES]).split("\n"))
    first_lines = [line.strip() for line in code_lines if line.strip()][:2]
    return bool(first_lines) and all(re.fullmatch(_PLAIN_ENTRY, line) for line in first_lines)


def _is_other_json(path: str) -> bool:
    """Composer's merge plugin includes files such as composer.local.json."""
    return path.endswith(".json") and "composer" not in paths.name(path)

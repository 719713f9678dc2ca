"""The gate's entry in the configuration of pre-commit or prek, which is YAML or TOML."""

from dataclasses import dataclass
from functools import partial
from typing import Any

from ratchet_gate.errors import UnreadableError
from ratchet_gate.install import toml_text, yaml_lists
from ratchet_gate.install.splicing import checked

PATH = ".pre-commit-config.yaml"
ID = "ratchet-gate"
FIXING_ID = "ratchet-gate-fix"
ANY_PYTHON_3 = "python3"
WITH_RULES = {"additional_dependencies": [".[rules]"]}  # the dot is the hook's own repository
NEW_FILE = "# Started by `ratchet-gate init`. See https://pre-commit.com\nrepos: []\n"
_SIGNATURE = "# added by `ratchet-gate init`"
_LOCAL_HOOK = {
    "id": ID,
    "name": ID,
    "entry": "ratchet-gate",
    "language": "system",
    "pass_filenames": False,
    "always_run": True,
    "verbose": True,
    "stages": ["pre-commit"],
}

Settings = dict[str, Any]


@dataclass(frozen=True)
class Origin:
    """A git repository that holds the gate, and a commit or tag there."""

    repo: str
    rev: str


@dataclass(frozen=True)
class Entry:
    """A hook of the gate, with the item of `repos` that lists it."""

    repo: dict[str, Any]
    hook: dict[str, Any]

    @property
    def is_local(self) -> bool:
        return self.repo.get("repo") == "local"

    @property
    def lacks_extra(self) -> bool:
        """Whether the runner installs the gate for it, and does so without ast-grep."""
        given = str(self.hook.get("additional_dependencies"))
        return not self.is_local and "rules]" not in given and "ast-grep-py" not in given

    def with_extra(self) -> "Entry":
        hook = self.hook | WITH_RULES if self.lacks_extra else self.hook
        return Entry(self.repo | {"hooks": [hook]}, hook)


def is_toml(path: str) -> bool:
    return path.endswith(".toml")


def load(text: str, path: str) -> Settings:
    if is_toml(path):
        settings: Any = {"repos": [], **toml_text.load(text)}
    else:
        settings = yaml_lists.load(text)
    match settings:
        case None:  # such as a file of comments
            return {}
        case {"repos": list() | None}:
            _require_lists(settings)
            return dict(settings)
    raise UnreadableError("it has no list named `repos`")


def _require_lists(settings: Settings) -> None:
    for number, repo in enumerate(settings["repos"] or [], 1):
        if not _has_list_of_hooks(repo):
            raise UnreadableError(f"entry {number} of `repos` has no list of hooks")
    if not isinstance(settings.get("default_stages", []), list):
        raise UnreadableError("`default_stages` is not a list")
    for entry in entries(settings):
        if not isinstance(entry.hook.get("stages", []), list):
            raise UnreadableError("the gate's `stages` is not a list")


def _has_list_of_hooks(repo: object) -> bool:
    match repo:
        case {"hooks": list(hooks)}:
            return all(isinstance(hook, dict) for hook in hooks)
    return False


def entries(settings: Settings) -> list[Entry]:
    found = []
    for repo in settings.get("repos") or []:
        for hook in repo["hooks"]:
            if hook.get("id") in (ID, FIXING_ID):
                found.append(Entry(repo, hook))
    return found


def new_entry(origin: Origin | None, language_version: str | None = None) -> Entry:
    """Without an origin to install the gate from, the hook runs the command on PATH."""
    if not origin:
        return Entry({"repo": "local", "hooks": [_LOCAL_HOOK]}, _LOCAL_HOOK)
    hook = {"id": ID}
    if language_version:
        hook["language_version"] = language_version
    return Entry({"repo": origin.repo, "rev": origin.rev, "hooks": [hook]}, hook)


def add_hook(text: str, entry: Entry, path: str = PATH) -> str:
    settings = load(text, path)
    if entries(settings):
        return text
    if not settings:  # which only YAML can be
        text = f"{text}repos: []\n" if text else NEW_FILE
    append = toml_text.append if is_toml(path) else yaml_lists.append
    edited = append(text, "repos", entry.repo, _SIGNATURE)
    repos = [*(settings.get("repos") or []), entry.repo]
    return checked(edited, partial(load, path=path), {**settings, "repos": repos})


def add_hook_with_extra(text: str, entry: Entry, path: str) -> str:
    """An entry that someone has edited is left alone, since its comments would be lost."""
    if entry.lacks_extra and _is_as_init_writes(entry) and len(entry.repo["hooks"]) == 1:
        text = remove_hook(text, path)
    return add_hook(text, entry.with_extra(), path)


def shows_earlier_init(text: str) -> bool:
    header, _, _ = NEW_FILE.partition("\n")
    return _SIGNATURE in text or text.startswith(header)


def remove_hook(text: str, path: str = PATH) -> str:
    """Remove what `init` added. The text is empty if it started the file, and nothing is left."""
    for number in reversed(range(len(entries(load(text, path))))):
        settings = load(text, path)
        entry = entries(settings)[number]
        edited = _without(entry, settings, text, path)
        was_signed = edited.count(_SIGNATURE) < text.count(_SIGNATURE)
        if was_signed or _is_as_init_writes(entry) or edited == NEW_FILE:
            text = edited
            if text == NEW_FILE:
                return ""
    return text


def _is_as_init_writes(entry: Entry) -> bool:
    """An entry in brackets has no signature, nor has one from the first release."""
    if entry.is_local:
        return entry.hook == _LOCAL_HOOK
    optional = {"language_version": ANY_PYTHON_3, **WITH_RULES}
    return optional | entry.hook == optional | {"id": ID}


def _without(entry: Entry, settings: Settings, text: str, path: str) -> str:
    """It is taken out of `settings` too, which are then what the new text must mean."""
    remove = toml_text.remove if is_toml(path) else yaml_lists.remove
    position = settings["repos"].index(entry.repo)
    hooks = entry.repo["hooks"]
    if len(hooks) == 1:
        edited = remove(text, ("repos",), position)
        del settings["repos"][position]
    else:
        edited = remove(text, ("repos", position, "hooks"), hooks.index(entry.hook))
        hooks.remove(entry.hook)
    return checked(edited, partial(load, path=path), settings)

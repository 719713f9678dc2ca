"""The one list of detectors. A tag's explanation stands beside its code, in TAG.md."""

from collections.abc import Collection
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from ratchet_gate.detectors import rule
from ratchet_gate.detectors.model import (
    ChangeDetector,
    CodeDetector,
    FileDetector,
    ManifestDetector,
    SettingsDetector,
    SuiteDetector,
)

# Each module here that defines a DETECTOR, and its kind. The name starts with the tag. A module is
# imported only when a change needs its kind.
_DETECTORS: dict[str, type] = {
    "dep": ManifestDetector,
    "native.packages": ManifestDetector,
    "native.commands": CodeDetector,
    "exists": CodeDetector,
    "copy": CodeDetector,
    "unused": CodeDetector,
    "defensive": CodeDetector,
    "wrapper": CodeDetector,
    "yagni": CodeDetector,
    "validation": CodeDetector,
    "stdlib": CodeDetector,
    "stray": FileDetector,
    "test": CodeDetector,
    "weakened.cases": SuiteDetector,
    "weakened.settings": SettingsDetector,
    "weakened.steps": SettingsDetector,
    "undeclared": ChangeDetector,
}
_OfChecks = TypeVar("_OfChecks", ChangeDetector, SuiteDetector, SettingsDetector)

BUDGET = "budget"  # has no detector, since policy/budget.py reports it
TAGS = (*dict.fromkeys(name.partition(".")[0] for name in _DETECTORS), rule.TAG, BUDGET)
# The detectors of these have `keys`, and their evidence may stand in any file at all.
# One may hide the findings of another, so they always run together.
COMPARING_TAGS = ("exists", "copy", "test")
TAGS_OF_TESTS = ("test", "weakened")  # these read the tests, and no source
TAGS_READING_TESTS = (*TAGS_OF_TESTS, "undeclared")
TAGS_OF_CHANGES = ("weakened", "stray", "undeclared")  # an audit has none of these
OTHER_TAGS = tuple(tag for tag in TAGS if tag not in COMPARING_TAGS)


def code_detectors(tags: Collection[str], of_tests: bool = False) -> list[CodeDetector]:
    tags = [tag for tag in tags if (tag in TAGS_OF_TESTS) == of_tests]
    names = [name for name, kind in _DETECTORS.items() if kind is CodeDetector]
    return [_load(name) for name in names if _tag_of(name) in tags]


def check_detectors(kind: type[_OfChecks], disabled: Collection[str]) -> list[_OfChecks]:
    names = [name for name in _DETECTORS if _DETECTORS[name] is kind]
    return [_load(name) for name in names if _tag_of(name) not in disabled]


def manifest_detectors() -> list[ManifestDetector]:
    return [_load(name) for name, kind in _DETECTORS.items() if kind is ManifestDetector]


def file_detectors() -> list[FileDetector]:
    return [_load(name) for name, kind in _DETECTORS.items() if kind is FileDetector]


def explanation(tag: str) -> str:
    """The one text for a tag, which feeds `explain`, the manual and SARIF's help."""
    return Path(__file__).with_name(f"{tag}.md").read_text(encoding="utf-8")


def _tag_of(name: str) -> str:
    return name.partition(".")[0]


def _load(name: str) -> Any:
    return import_module(f"{__name__}.{name}").DETECTOR

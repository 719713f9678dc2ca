"""The one list of detectors. A tag's explanation stands beside its code, in TAG.md."""

from collections.abc import Collection
from importlib import import_module
from pathlib import Path
from typing import Any

from ratchet_gate.detectors.model import CodeDetector, ManifestDetector

# Each module here that defines a DETECTOR, and its kind. The name starts with the tag. A module is
# imported only when a change needs its kind, because LibCST is slow to load.
_DETECTORS: dict[str, type[CodeDetector | ManifestDetector]] = {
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
}

BUDGET = "budget"  # has no detector, since policy/budget.py reports it
TAGS = (*dict.fromkeys(name.partition(".")[0] for name in _DETECTORS), BUDGET)


def code_detectors(disabled: Collection[str] = ()) -> list[CodeDetector]:
    names = [name for name, kind in _DETECTORS.items() if kind is CodeDetector]
    return [_load(name) for name in names if name.partition(".")[0] not in disabled]


def manifest_detectors() -> list[ManifestDetector]:
    return [_load(name) for name, kind in _DETECTORS.items() if kind is ManifestDetector]


def explanation(tag: str) -> str:
    """The one text for a tag, which feeds `explain`, the manual and SARIF's help."""
    return Path(__file__).with_name(f"{tag}.md").read_text(encoding="utf-8")


def compares_across_files(tag: str) -> bool:
    """Whether the evidence for a finding may stand in any file at all."""
    return any(detector.tag == tag and detector.keys for detector in code_detectors())


def _load(name: str) -> Any:
    return import_module(f"{__name__}.{name}").DETECTOR

"""The detectors."""

from pathlib import Path

TAGS = ("dep", "native", "exists", "wrapper", "yagni", "validation", "stdlib", "budget")


def explanation(tag: str) -> str:
    """The one text for a tag, which feeds `explain`, the manual and SARIF's help."""
    return Path(__file__).with_name(f"{tag}.md").read_text(encoding="utf-8")


def compares_across_files(tag: str) -> bool:
    """Whether the evidence for a finding may stand in any file at all."""
    return tag == "exists"

"""The one text for each tag, which feeds `explain`, the manual and SARIF's help."""

from pathlib import Path


def explanation(tag: str) -> str:
    return Path(__file__).with_name(f"{tag}.md").read_text(encoding="utf-8")

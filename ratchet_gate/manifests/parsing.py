"""Turn one file into a manifest, whatever its format."""

from collections.abc import Callable
from importlib import import_module

from ratchet_gate.errors import UnreadableError, require_readable_size
from ratchet_gate.manifests import templates
from ratchet_gate.manifests.formats import Format
from ratchet_gate.manifests.model import Manifest
from ratchet_gate.text import decode

_Reader = Callable[[str], Manifest]


def parse(data: bytes, file_format: Format) -> Manifest:
    """Raises UnreadableError if nothing of the file can be read."""
    require_readable_size(data)
    _require_no_conflict(data)
    read = import_module(f"{__package__}.{file_format.reader}").parse
    try:
        manifest = _parse_plain_or_template(decode(data), read)
    except (RecursionError, MemoryError):
        raise UnreadableError("nested too deeply to parse") from None
    manifest.ecosystem = file_format.ecosystem
    _set_placeholders_aside(manifest)
    return manifest


def _parse_plain_or_template(text: str, read: _Reader) -> Manifest:
    try:
        manifest = read(text)
    except UnreadableError:
        template = _as_template(text, read)
        if template is None:
            raise
        return template
    if manifest.faults:
        template = _as_template(text, read)
        if template and len(template.faults) < len(manifest.faults):
            return template
    return manifest


def _as_template(text: str, read: _Reader) -> Manifest | None:
    """None if placeholders are not what makes the file unreadable."""
    filled_in = templates.filled_in(text)
    if filled_in == text:
        return None
    lines = text.split("\n")
    try:
        manifest = read(filled_in)
    except UnreadableError:
        if not templates.has_control_tags(text):
            return None
        return Manifest(lines=lines, unchecked=["is a template, and cannot be read as it stands"])
    manifest.lines = lines
    manifest.unchecked.append("is a template, so only what is written out in it was read")
    return manifest


def _set_placeholders_aside(manifest: Manifest) -> None:
    placeholders = [each for each in manifest.dependencies if templates.is_placeholder(each.name)]
    for each in placeholders:
        manifest.unchecked.append(f"line {each.line} has a placeholder in its package's name")
    manifest.drop({each.name for each in placeholders})
    if templates.is_placeholder(str(manifest.lowest_python)):
        manifest.lowest_python = None


def _require_no_conflict(data: bytes) -> None:
    start = (b"\n" + data).find(b"\n<<<<<<< ")
    if start >= 0:
        line = len(data[:start].splitlines()) + 1
        raise UnreadableError(f"line {line} starts an unresolved conflict")

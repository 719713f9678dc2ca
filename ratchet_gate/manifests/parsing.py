"""Turn one file into a manifest, whatever its format."""

from ratchet_gate.errors import UnreadableError, require_readable_size
from ratchet_gate.manifests import templates
from ratchet_gate.manifests.model import Format, Manifest
from ratchet_gate.text import decode

_CONFLICT_MARKER = b"<<<<<<< "


def parse(data: bytes, file_format: Format) -> Manifest:
    """Raises UnreadableError if nothing of the file can be read."""
    require_readable_size(data)
    _require_no_conflict(data)
    try:
        manifest = _parse_plain_or_template(data, file_format)
    except (RecursionError, MemoryError):
        raise UnreadableError("nested too deeply to parse") from None
    manifest.ecosystem = file_format.ecosystem
    _set_placeholders_aside(manifest)
    return manifest


def _parse_plain_or_template(data: bytes, file_format: Format) -> Manifest:
    try:
        manifest = file_format.parse(data)
    except UnreadableError:
        template = _as_template(decode(data), file_format)
        if template is None:
            raise
        return template
    if manifest.faults:
        template = _as_template(decode(data), file_format)
        if template and len(template.faults) < len(manifest.faults):
            return template
    return manifest


def _as_template(text: str, file_format: Format) -> Manifest | None:
    """None if placeholders are not what makes the file unreadable."""
    filled_in = templates.filled_in(text)
    if filled_in == text:
        return None
    lines = text.split("\n")
    try:
        manifest = file_format.parse(filled_in.encode())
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
    newline = data.find(b"\n" + _CONFLICT_MARKER)
    if newline >= 0:
        lines_above = data[: newline + 1].splitlines()
        line = len(lines_above) + 1
    elif data.startswith(_CONFLICT_MARKER):
        line = 1
    else:
        return
    raise UnreadableError(f"line {line} starts an unresolved conflict")

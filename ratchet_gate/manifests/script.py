"""The dependencies in a script's `# /// script` block."""

from ratchet_gate.manifests import pyproject, python_toml, script_block, toml
from ratchet_gate.manifests.model import Manifest, lowest_version


def parse(text: str) -> Manifest:
    lines = text.split("\n")
    block = script_block.lines_of(text)
    content = "".join(lines[number - 1][len("# ") :] + "\n" for number in block)
    # Blank lines stand in for the code above the block, so that line numbers hold.
    manifest, document = toml.parse("\n" * (block.start - 1) + content)
    manifest.lines = lines
    python_toml.add_requirements(manifest, document, document.elements("dependencies"))
    pyproject.read_tools(manifest, document)
    manifest.lowest_python = lowest_version(document.string("requires-python"))
    return manifest

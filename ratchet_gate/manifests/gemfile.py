"""Gemfile. It is Ruby, so only `gem` calls with a literal name can be read."""

import re

from ratchet_gate.manifests.model import Dependency, Manifest, split_comments
from ratchet_gate.text import decode

_BLOCK_COMMENT = re.compile(r"^=begin\b.*?(^=end\b|\Z)", re.DOTALL | re.MULTILINE)
_CALL = re.compile(
    r"""(?:^|[;{|]|\bdo\b|\bthen\b)[ \t]*(eval_gemfile|gem)\b[\s(]*(?:(["'])([\w.-]+)\2)?((?:,\s*|[^;\n])*)""",
    re.M,
)
_LOCAL = re.compile(r"\bpath:|:path\b")
_LOCAL_BLOCK = re.compile(r"^( *)path\b.*\bdo *$(?s:.*?)^\1end\b", re.MULTILINE)


def parse(data: bytes) -> Manifest:
    text = decode(data)
    lines = _without(_BLOCK_COMMENT, text).split("\n")
    code, comments = split_comments(lines, r"(#(?!\{).*)")
    manifest = Manifest(ecosystem="gem", lines=lines, comments=comments)
    for call in _CALL.finditer(_without(_LOCAL_BLOCK, "\n".join(code))):
        method, _, name, options = call.groups()
        number = call.string.count("\n", 0, call.start(1)) + 1
        if method != "gem" or not name:
            manifest.unchecked.append(
                f"line {number} computes or includes gems, and a Gemfile is never run"
            )
        elif not _LOCAL.search(options):
            manifest.dependencies.append(Dependency(name.lower(), number))
    return manifest


def _without(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda block: "\n" * block[0].count("\n"), text)

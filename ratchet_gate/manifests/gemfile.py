"""Gemfile. It is Ruby, so only `gem` calls with a literal name can be read."""

import re

from ratchet_gate.manifests.model import Dependency, Manifest, split_comments, text_of

_BLOCK_COMMENT = re.compile(r"^=begin\b.*?(^=end\b|\Z)", re.DOTALL | re.MULTILINE)
_CALL = re.compile(r"""(?:^|[;{|]|\bdo\b|\bthen\b)\s*gem\b[\s(]*(?:(["'])([\w.-]+)\1)?""")
_LOCAL = re.compile(r"\bpath:|:path\b")


def parse(data: bytes) -> Manifest:
    text = text_of(data)
    lines = _BLOCK_COMMENT.sub(lambda block: "\n" * block[0].count("\n"), text).split("\n")
    code, comments = split_comments(lines, r"(#(?!\{).*)")
    manifest = Manifest(ecosystem="gem", lines=lines, comments=comments)
    for number, own in enumerate(code, 1):
        for _, name in [] if _LOCAL.search(own) else _CALL.findall(own):
            if name:
                manifest.dependencies.append(Dependency(name.lower(), number))
            else:
                manifest.unchecked.append(f"line {number} computes a gem's name, and a Gemfile is never run")
    return manifest

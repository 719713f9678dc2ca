"""Bundler's Gemfile. It is Ruby, so only `gem` calls with a literal name can be read."""

import re

from ratchet_gate.manifests.line_comments import split_comments
from ratchet_gate.manifests.model import Dependency, Format, Manifest
from ratchet_gate.text import decode

_COMMENT = r"(#(?!\{).*)"  # `#{` starts a field in a string
_BLOCK_COMMENT = r"(?ms)^=begin\b.*?(^=end\b|\Z)"  # =begin ... =end
_LOCAL_BLOCK = r"(?m)^( *)path\b.*\bdo *$(?s:.*?)^\1end\b"  # path "gems" do ... end
_LOCAL_OPTION = r"\bpath:|:path\b"
_CALL = r"""(?mx)
    (?: ^ | [;{|] | \bdo\b | \bthen\b ) [ \t]*            # where a statement may start
    (?P<method> eval_gemfile | gem ) \b [\s(]*
    (?: (?P<quote>["']) (?P<name>[\w.-]+) (?P=quote) )?
    (?P<options> (?: ,\s* | [^;\n] )* )                   # a comma continues the line
"""


def _parse(data: bytes) -> Manifest:
    lines = _blank_out(_BLOCK_COMMENT, decode(data)).split("\n")
    code_lines, comments = split_comments(lines, _COMMENT)
    manifest = Manifest(lines=lines, comments=comments)
    code = _blank_out(_LOCAL_BLOCK, "\n".join(code_lines))
    for call in re.finditer(_CALL, code):
        line = code.count("\n", 0, call.start("method")) + 1
        if call["method"] != "gem" or not call["name"]:
            reason = f"line {line} computes or includes gems, and a Gemfile is never run"
            manifest.unchecked.append(reason)
        elif not re.search(_LOCAL_OPTION, call["options"]):
            manifest.dependencies.append(Dependency(call["name"].lower(), line))
    return manifest


def _blank_out(pattern: str, text: str) -> str:
    """Leave only the line ends of each match, so that line numbers hold."""
    return re.sub(pattern, lambda block: "\n" * block[0].count("\n"), text)


FORMAT = Format(names=("gemfile",), ecosystem="gem", parse=_parse)

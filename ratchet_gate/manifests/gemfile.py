"""Bundler's Gemfile, and gemspecs. They are Ruby, so only calls with a literal name can be read."""

import re
from collections.abc import Iterator

from ratchet_gate.manifests.line_comments import split_comments
from ratchet_gate.manifests.model import Dependency, Manifest

_COMMENT = r"(#(?!\{).*)"  # `#{` starts a field in a string
_BLOCK_COMMENT = r"(?ms)^=begin\b.*?(^=end\b|\Z)"  # =begin ... =end
_LOCAL_BLOCK = r"(?m)^( *)path\b.*\bdo *$(?s:.*?)(^\1end\b|\Z)"  # path "gems" do ... end
_LOCAL_OPTION = r"\bpath:|:path\b"
_LITERAL = r"""(?: ["'] | %[qQ]?[<({\[] ) (?P<name>[\w.-]+) ["'>)}\]] (?! \s* \+ )"""
_CALL = rf"""(?mx)
    (?: (?: ^ | [;{{|&] | \b(?:do|then|else|and|or)\b ) [ \t]*   # where a statement may start
        (?P<method> gem | plugin | eval_gemfile | (?:instance_)?eval | load )
      | \. (?P<spec_method> add_(?:runtime_|development_)?dependency ) )
    (?= [ \t]*[("'] | [ \t]+[\w%*:@$] ) [\s(]*                  # a call, and not a variable
    (?: {_LITERAL} )?
    (?P<rest> (?: ,\s* | (?!\b(?:else|end)\b) [^;\n] )* )        # a comma continues the line
"""
_INCLUDING_METHODS = ("eval_gemfile", "eval", "instance_eval", "load")
_STRING = r"""["']([^"'\n]*)["']"""
_OWN_FOLDER = r"#\{(__dir__|File\.dirname\(__FILE__\))\}"
_CONDITION = r"\s(?:if|unless)\s"
_OWN_NAME = rf"(?x) (?: \.name \s*= | Specification\.new ) [\s(]* {_LITERAL}"


def parse(text: str) -> Manifest:
    lines = _blank_out(_BLOCK_COMMENT, text).split("\n")
    code_lines, comments = split_comments(lines, _COMMENT)
    manifest = Manifest(lines=lines, comments=comments)
    code = _blank_out(_LOCAL_BLOCK, "\n".join(code_lines))
    for line, call in _calls(code):
        included = _included_file(call)
        if included:
            manifest.includes.append(included)
        elif call["method"] in _INCLUDING_METHODS or not call["name"]:
            manifest.unchecked.append(f"line {line} computes gems, and Ruby is never run")
        elif not re.search(_LOCAL_OPTION, call["rest"]):
            manifest.dependencies.append(Dependency(call["name"].lower(), line))

    own_name = re.search(_OWN_NAME, code)
    if own_name:
        manifest.package = own_name["name"].lower()
    return manifest


def _calls(code: str) -> Iterator[tuple[int, re.Match[str]]]:
    line = 1
    counted_to = 0
    for call in re.finditer(_CALL, code):
        line += code.count("\n", counted_to, call.start())
        counted_to = call.start()
        yield line, call


def _included_file(call: re.Match[str]) -> str | None:
    """The file in `eval_gemfile "a/b"` or `eval File.read(File.join(__dir__, "a", "b"))`."""
    if call["method"] not in _INCLUDING_METHODS:
        return None
    arguments = re.split(_CONDITION, call[0])[0]
    path = re.sub(_OWN_FOLDER, ".", "/".join(re.findall(_STRING, arguments)))
    if "#{" in path:
        return None
    if "expand_path" in arguments and "__FILE__" in arguments and "dirname" not in arguments:
        return path.removeprefix("../")  # it is relative to the file, and not to its folder
    return path


def _blank_out(pattern: str, text: str) -> str:
    """Leave only the line ends of each match, so that line numbers hold."""
    return re.sub(pattern, lambda block: "\n" * block[0].count("\n"), text)

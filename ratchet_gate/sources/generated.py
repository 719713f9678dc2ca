"""Tell a generator's marker from a header that only speaks of generating."""

import re

from ratchet_gate.text import decode

_HEADER_BYTES = 2000
_WORDS_IN_A_FULL_LINE = 5  # after a shorter line, the next is no continuation
# Comments, blank lines and a docstring, before any code.
_HEADER = r"""(?x)
    (?: \s
      | (?: \# | // | -- | ; | <\?php ) .*
      | /\* [\s\S]*? (?: \*/ | \Z )
      | <!-- [\s\S]*? (?: --> | \Z )
      | r? \"\"\" [\s\S]*? (?: \"\"\" | \Z )
      | r? ''' [\s\S]*? (?: ''' | \Z )
    )*"""
_COMMENT_MARKS = r"""^r?["']{3}\s*|^[^\w@]+|[^\w.!?:,)]+$"""

# The rest is matched against sentences in lower case.
_FILE = r"(?:file|code|module|source|script|header|class|package|contents?)"
_GENERATED = r"(?:(?:auto(?:matically)?|machine|code)[- ]?)?generated(?: automatically)?"
_PREFACE = (
    r"(?:(?:warning|note|caution|important|attention"
    r"|(?:please )?do not (?:edit|modify)(?: \w+ly| by hand)?)\W+)*"
)
_THIS_FILE_IS = (
    rf"(?:(?:this|the following|these|(?:the|all)(?: [\w-]+)? (?:in|of) this)(?: \S+){{0,2}}?"
    rf" {_FILE}s? (?:is|are|was|were|has been|have been)"
    rf"|this (?:is|was)(?: an?)?|(?:{_FILE}|\S+\.\S+) (?:is|was|has been)|this {_FILE})"
)
_ORIGIN = r"(?:by|from|with|using|via|on|at|for|during|when)\b"
_TAG = rf"(?:{_THIS_FILE_IS} (?:automatically )?)?@generated\b"
_CLAIM = (
    rf"{_PREFACE}(?P<subject>{_THIS_FILE_IS} )?(?P<lead>{_FILE} )?(?P<verb>{_GENERATED})"
    rf"(?P<noun> (?:source )?{_FILE})?(?: {_ORIGIN}(?P<origin>.*)|\s*[-,:;(].*| and .*|$)"
)
# "Do not edit" with this file as its object, or with none.
_WARNING = (
    rf"\b(?:do not|don't|never|should not be|must not be) (?:edit|modify|change|edited|modified)"
    rf"(?: or \w+)?(?: (?:it|this|(?:this|the) {_FILE}))?"
    r"(?: by hand| manually| directly| unless\b.*)?\s*(?:[-,;:(]|$)"
)
_WARNING_ON_THIS_FILE = (
    r"\b(?:(?:do not|don't) (?:edit|modify) this file|changes (?:\w+ )?(?:to|in) this file "
    r"(?:will|may) (?:\w+ ){0,4}be (?:lost|overwritten))"
)
_AUTHOR = (
    r"\b(?:hand|ai|llm|assistant|claude|chatgpt|gpt|copilot|codex|cursor|gemini|aider)"
    r"(?![\w/]|\.\w)"  # not part of a script's path
)
_PROSE = r"^ (?:the|an?|our|your|users?|each|this)\b|\b(?:is|are|can|must|should|they|these)\b"


def has_generated_header(data: bytes) -> bool:
    start = decode(data[:_HEADER_BYTES])
    if "generated" not in start.lower():
        return False
    header = re.match(_HEADER, start)
    assert header  # it can be empty
    sentences = _sentences(header[0])
    has_warning = any(re.search(_WARNING, each) for each in sentences)
    if any(_is_marker(each, has_warning) for each in sentences):
        return True
    said = "\n".join(sentences)
    is_authored = re.search(rf"generated (?:by|with|using) .*{_AUTHOR}", said)
    return "generated" in said and not is_authored and bool(re.search(_WARNING_ON_THIS_FILE, said))


def _is_marker(sentence: str, has_warning: bool) -> bool:
    if re.match(_TAG, sentence):
        return True
    claim = re.fullmatch(_CLAIM, sentence)
    if not claim:
        return False
    origin = claim["origin"] or ""
    if re.search(_AUTHOR, origin):  # what a coding agent writes is the team's own
        return False
    # "Code" alone may be a voucher's.
    subject = claim["subject"] or claim["lead"] or ""
    if has_warning or re.search(rf"(?!code){_FILE}", subject):
        return True
    if origin:
        return not re.search(_PROSE, origin)
    return claim["verb"] != "generated" or bool(claim["subject"] and claim["noun"])


def _sentences(header: str) -> list[str]:
    """In lower case. A line starts one, unless it continues the line above."""
    text = ""
    is_open = False
    for raw_line in header.splitlines():
        words = re.sub(_COMMENT_MARKS, "", raw_line).split()
        line = " ".join(words)
        text += " " if is_open and line[:1].islower() else "\n"
        text += line.lower()
        is_open = len(words) >= _WORDS_IN_A_FULL_LINE and not line.endswith(":")
    return re.split(r"[.!?]+(?:\s+|$)|\n", text)

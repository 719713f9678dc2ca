"""Tell a generator's marker from a header that only speaks of generating."""

import re

from ratchet_gate.text import decode

_HEADER_BYTES = 2000
_WORDS_IN_A_FULL_LINE = 5  # after a shorter line, the next is no continuation
# Comments, blank lines and a docstring, before any code.
_HEADER_PART = r"""(?x) \s+
    | (?: \# | // | -- | ; | % | <\?php ) .*
    | /\* [\s\S]*? (?: \*/ | \Z )
    | \(\* [\s\S]*? (?: \*\) | \Z )
    | \{- [\s\S]*? (?: -\} | \Z )
    | <!-- [\s\S]*? (?: --> | \Z )
    | r? (?P<quotes> \"{3} | '{3} ) (?P<docstring> [\s\S]*? ) (?: (?P=quotes) | \Z )"""
_QUOTED_COMMENT = r"\n[ \t]*(?:#|//).*"  # a docstring may show what its module writes
_COMMENT_MARKS = r"^[^\w@]+|\*\)$|[^\w.!?:,)]+$"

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
_TOOL_OR_DATE = r"(?:by|from|with|using|via)\b|(?:on|at)\b.*\d"
_TAG = rf"(?:{_THIS_FILE_IS} (?:automatically )?)?@generated\b"
_CLAIM = (
    rf"{_PREFACE}(?P<subject>{_THIS_FILE_IS} )?(?P<lead>{_FILE} )?(?P<verb>{_GENERATED})"
    rf"(?P<noun> (?:source )?{_FILE})?"
    r"(?P<rest> (?:by|from|with|using|via|on|at|for|during|when|and)\b.*|\s*[-,:;(].*|)"
)
# "Do not edit" with this file as its object, or with none.
_WARNING = (
    rf"\b(?:do not|don't|never|should not be|must not be) (?:edit|modify|change|edited|modified)"
    rf"(?: or \w+)?(?: (?:it|this|(?:this|the) {_FILE}))?"
    r"(?: by hand| manually| directly| unless\b.*)?\s*(?:[-,;:(]|$)"
)
_WARNING_ON_THIS_FILE = r"\b(?:do not|don't) (?:edit|modify) this file"
_ITS_ORIGIN = rf"\bit (?:is|was|has been) {_GENERATED}|(?<! is)(?<! are) generated (?:by|from|with)"
_WILL_BE_LOST = (
    r"\bchanges (?:\w+ )?(?:to|in) this file (?:will|may) (?:\w+ ){0,4}be (?:lost|overwritten)"
)
# A tool wrote only the first draft.
_INVITATION = (
    r"\b(?:(?:feel free|(?<!not )safe) to (?:edit|modify|change)|as you (?:like|wish)"
    r"|(?:now|since|then) (?:\w+ ){1,2}by hand|and hand[- ]edited)"
)
# What a coding agent writes is the team's own.
_BY_AN_AUTHOR = (
    r"\bgenerated (?:by hand|(?:by|with|using|via|from) .*"
    r"\b(?:ai|llm|assistant|claude|chatgpt|gpt|copilot|codex|cursor|gemini|aider)"
    r"(?![\w/]|\.\w))"  # not part of a script's path
)
_PROSE = (
    r"^\w+ (?:the|an?|our|your|users?|each|this)\b|\b(?:is|are|can|must|should|they|these|us)\b"
)


def has_generated_header(data: bytes) -> bool:
    start = decode(data[:_HEADER_BYTES])
    if not re.search("generated|will be lost", start.lower()):
        return False
    comments, docstring = _header(start)
    prominent = comments + docstring[:1]
    sentences = [each for each in comments + docstring if not re.search(_BY_AN_AUTHOR, each)]
    has_warning = any(re.search(_WARNING, each) for each in sentences)
    said = "\n".join(sentences)
    if re.search(_INVITATION, said) and not has_warning:
        return False
    if any(_is_marker(each, has_warning, each in prominent) for each in sentences):
        return True
    if re.search(_WILL_BE_LOST, said):
        return True
    return bool(re.search(_WARNING_ON_THIS_FILE, said) and re.search(_ITS_ORIGIN, said))


def _header(text: str) -> tuple[list[str], list[str]]:
    """The sentences of its comments, and those of its docstring."""
    comments = docstring = ""
    while part := re.match(_HEADER_PART, text):
        text = text[part.end() :]
        if part["quotes"]:
            docstring += re.sub(_QUOTED_COMMENT, "", part["docstring"].strip()) + "\n"
        else:
            comments += part[0]
    return _sentences(comments), _sentences(docstring)


def _is_marker(sentence: str, has_warning: bool, is_prominent: bool) -> bool:
    """Deep in a docstring, "generated" with no subject is mostly said of the module's topic."""
    if re.match(_TAG, sentence):
        return is_prominent or has_warning
    claim = re.fullmatch(_CLAIM, sentence)
    if not claim:
        return False
    # "Code" alone may be a voucher's.
    subject = claim["subject"] or claim["lead"] or ""
    if has_warning or re.search(rf"(?!code){_FILE}", subject):
        return True
    rest = claim["rest"].strip()
    if re.match(_TOOL_OR_DATE, rest):
        is_about_file = is_prominent or bool(claim["subject"]) or "://" in rest
        return is_about_file and not re.search(_PROSE, rest)
    says_automatic = claim["verb"] != "generated"
    if claim["noun"]:
        return says_automatic or bool(claim["subject"])
    return says_automatic and is_prominent and not re.match(r"\W*[a-z]", rest)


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
    return [each for each in re.split(r"[.!?]+(?:\s+|$)|\n", text) if each]

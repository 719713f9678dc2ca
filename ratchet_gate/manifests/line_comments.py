"""Comments that run to the end of a line, and the lines that each one speaks of."""

import re
from bisect import bisect_left

from ratchet_gate.comments import Comment

_HASH_COMMENT = r"(?:^|\s)(#.*)"


def split_comments(
    lines: list[str], pattern: str = _HASH_COMMENT
) -> tuple[list[str], list[Comment]]:
    """Each line without its comment, and the comments. The pattern's one group is the comment."""
    code = []
    code_lines = []
    comment_on = {}
    for number, line in enumerate(lines, 1):
        comment = re.search(pattern, line)
        if comment:
            comment_on[number] = comment[1]
            line = line[: comment.start()]
        code.append(line)
        if line.strip():
            code_lines.append(number)
    return code, attach_comments(comment_on, code_lines)


def attach_comments(comment_on: dict[int, str], code_lines: list[int]) -> list[Comment]:
    """Each comment covers its own line if that has code, else all up to the next line that has.

    `code_lines` holds the numbers of the lines with code, in ascending order.
    """
    comments = []
    for line, text in comment_on.items():
        index = bisect_left(code_lines, line)
        if index < len(code_lines):
            covers = range(line, code_lines[index] + 1)
        else:
            covers = range(line, line)
        comments.append(Comment(text, line, covers))
    return comments

"""What `review` and `jury` share on the command line."""

import argparse
import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ratchet_gate.cli.flags import add_scope_flags, parser_for
from ratchet_gate.errors import GateError
from ratchet_gate.review import layout
from ratchet_gate.review.bundle import Bundle, freeze
from ratchet_gate.review.runner import Reviewer
from ratchet_gate.review.scorecard import Card
from ratchet_gate.text import decode


def new_parser(command: str, description: str) -> argparse.ArgumentParser:
    parser = parser_for(command, description)
    parser.add_argument(
        "--reviewer",
        metavar="CMD",
        help="reads a prompt and prints an answer (or RATCHET_REVIEWER)",
    )
    parser.add_argument(
        "--timeout",
        type=float,
        default=600,
        metavar="SECONDS",
        help="for each answer (default: 600)",
    )
    parser.add_argument("--format", choices=["text", "json", "markdown"], default="text")
    add_scope_flags(parser, "staged", "worktree", default="--worktree")
    return parser


def reviewer_of(args: argparse.Namespace) -> Reviewer:
    command = args.reviewer or os.environ.get("RATCHET_REVIEWER", "")
    command = command.strip()
    if not command:
        raise GateError(
            "Name a command that reads a prompt on stdin, "
            'with --reviewer "CMD" or RATCHET_REVIEWER.'
        )
    if not args.timeout > 0:  # `<= 0` would let nan pass
        raise GateError(f"--timeout is {args.timeout:g}, but must be above 0.")
    return Reviewer(command, args.timeout)


def bundle_of(args: argparse.Namespace) -> Bundle:
    scope = args.scope
    if not scope and not args.base:
        scope = "worktree"
    return freeze(scope, args.base, args.head)


def read_flag_file(flag: str, path: str) -> str:
    """The text of the file that a flag names."""
    try:
        text = decode(Path(path).read_bytes())
    except OSError as error:
        raise GateError(f"{flag} {path} cannot be read: {error.strerror}.") from None
    if not text.strip() or "\0" in text:
        raise GateError(f"{flag} {path} is empty, or is not text.")
    return text


def show(
    report: Mapping[str, Any],
    cards_of: Callable[[Mapping[str, Any]], list[Card]],
    output_format: str,
) -> None:
    if output_format == "json":
        print(json.dumps(report, indent=2))
    elif output_format == "markdown":
        print(layout.markdown(cards_of(report)))
    else:
        print(layout.text(cards_of(report)))

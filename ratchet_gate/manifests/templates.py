"""Manifests that Jinja, ERB or `envsubst` fills in. What is written out in them can be read."""

import re

# Stands in for a value, since it is valid as a number, a version and a name.
_FILLER = "909090909"
_INSIDE = r".{0,300}?"  # bounded, or each unclosed tag would be followed to the end of its line
_CONTROL = rf"\{{%{_INSIDE}%\}}|\{{#{_INSIDE}#\}}|<%[^=]{_INSIDE}%>"  # {% if %}, {# #}, <% end %>
_TAG = rf"\$?\{{\{{{_INSIDE}\}}\}}|<%={_INSIDE}%>"  # {{ name }}, <%= name %>
_VARIABLE = r"\$\{[^\n{}]*\}|\$[A-Z_]{2,}|%\(\w+\)s|@[A-Z_]{2,}@"
_ALONE_ON_A_LINE = rf"(?m)^[ \t]*{_FILLER}[ \t]*$"
_PLACEHOLDER_IN_NAME = rf"[{{$<%]|{_FILLER}|-$"  # conda's name ends before a placeholder


def filled_in(text: str) -> str:
    """The text with every branch taken and any value for each placeholder, line for line."""
    text = re.sub(_CONTROL, "", text)
    text = re.sub(f"{_TAG}|{_VARIABLE}", _FILLER, text)
    return re.sub(_ALONE_ON_A_LINE, "", text)


def has_control_tags(text: str) -> bool:
    """Unlike `${NAME}`, these are seldom found in a file that is no template."""
    return bool(re.search(_CONTROL, text))


def is_placeholder(name: str) -> bool:
    return bool(re.search(_PLACEHOLDER_IN_NAME, name))

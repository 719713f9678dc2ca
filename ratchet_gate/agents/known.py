"""The coding agents that the gate can serve. To add one, write its file and list it here."""

from ratchet_gate.agents import claude

AGENTS = (claude.AGENT,)
DEFAULT_AGENT = AGENTS[0]  # the one that is meant where none is named

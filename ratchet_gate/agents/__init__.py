"""Coding agents: one file for each, the list of them, and the checking that they share."""

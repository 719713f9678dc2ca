"""Coding agents, one file for each."""

"""Carry out the plans of a check's findings. A check never imports this."""

"""Run the detectors on a change, and keep only what is new."""

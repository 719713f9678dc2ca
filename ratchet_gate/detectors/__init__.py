"""One file for each tag. docs/detectors.md says what each reports and leaves alone."""

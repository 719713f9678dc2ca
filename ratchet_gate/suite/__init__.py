"""What checks a project: its tests, the settings of its tools, and its hooks and CI steps."""

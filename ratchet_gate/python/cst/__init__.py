"""Python as LibCST nodes, one statement at a time."""

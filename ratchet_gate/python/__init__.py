"""Reading Python: as text, as LibCST nodes, and as facts about a whole repository."""

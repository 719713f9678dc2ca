"""Reading Python: a cheap outline of each file, LibCST on the parts that matter, and name resolution."""

"""One renderer for each output format, all from the same Result."""

"""Read manifests. Each format is one file, with a parser from bytes to dependencies."""

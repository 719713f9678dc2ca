"""Reading manifests: a pure function for each format, from bytes to dependencies with line numbers."""

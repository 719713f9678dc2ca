"""Read manifests. Each format is one file, whose `parse` turns text into dependencies."""

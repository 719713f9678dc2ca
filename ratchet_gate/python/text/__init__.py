"""Python as text: masking, limits and searches. It chooses what is parsed, and no more."""

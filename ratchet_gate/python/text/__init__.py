"""Python as text: masking, outlines and searches. It chooses what LibCST reads, and no more."""

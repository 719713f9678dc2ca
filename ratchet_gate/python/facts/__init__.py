"""What a detector may ask of the repository."""

"""The hooks as they stand in other tools' files: adding, removing and testing them."""

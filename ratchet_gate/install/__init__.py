"""The gate's hooks in other tools' files: adding, removing and testing them."""

"""Second opinions from a model. No check imports this."""

"""The idioms of `stdlib`. Each is a function from a logical line to a Suggestion, or to None."""

"""An immutable view of a wiki, and the questions that can be asked of it."""

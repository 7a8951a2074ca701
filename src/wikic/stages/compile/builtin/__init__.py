"""The built-in answerer. Code picks the subjects, and every claim is a sentence of the source, word for word."""

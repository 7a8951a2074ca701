"""Finding things in a wiki and answering questions from it."""

"""Text in a human language: sentences, words, names, figures, dates and fixed labels."""

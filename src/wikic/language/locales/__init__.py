"""One module for each language, named by its ISO 639-1 code. `vocabulary` finds and reads them."""

"""The data of a wiki: where its files are, its schema, and what `_meta/` records."""

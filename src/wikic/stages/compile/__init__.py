"""From raw files to page records: extract, resolve, write, and the checks on all that a model says."""

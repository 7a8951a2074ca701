"""The disk: reading files, the catalog of postings, the journalled commit, git and the clock."""

"""Purging: erasing a source or a memory from every file that wikic keeps."""

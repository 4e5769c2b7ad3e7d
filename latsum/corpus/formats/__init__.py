"""A file for each format that a corpus or a table may have."""

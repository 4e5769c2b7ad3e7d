"""Searches for what matches a reference best: labels, compression pairs and candidates."""

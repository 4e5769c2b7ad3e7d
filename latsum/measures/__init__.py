"""Measures of summaries other than ROUGE."""

"""`latsum summarize`."""

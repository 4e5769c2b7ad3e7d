"""ROUGE: three scoring engines, oracle labels and compression pairs."""

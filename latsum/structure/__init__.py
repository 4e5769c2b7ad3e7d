"""A document's headings, paragraphs, tables and other blocks, whatever its format."""

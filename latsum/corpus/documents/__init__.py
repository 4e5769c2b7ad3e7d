"""Documents as people have them: PDF, Word and HTML files, read into a text with blocks."""

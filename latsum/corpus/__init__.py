"""Reading corpora: downloads, tables and story files."""

"""Reading corpora: downloads, tables, parallel files and stories."""

"""One stage a file. Heavy libraries are imported inside methods, so the graph loads quickly."""

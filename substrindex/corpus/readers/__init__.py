"""Files to documents: a reader for each format."""

"""Word lists from an index."""

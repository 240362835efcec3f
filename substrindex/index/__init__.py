"""The schema of an index: each part's names, types, saving and loading, side by side."""

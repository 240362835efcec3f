"""The schema of an index: each part's names, types, saving and loading, side by side.

A query imports all of this, so the writer is imported only as a type.
"""

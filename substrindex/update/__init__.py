"""Adds documents to an index that exists."""

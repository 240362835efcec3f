"""Contexts to vectors, and vectors to clusters."""

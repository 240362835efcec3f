"""Runs the stages in order, and stores what they make."""

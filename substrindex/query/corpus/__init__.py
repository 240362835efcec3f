"""What an index shows of its corpus."""

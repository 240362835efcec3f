"""What an index says of a string, and of its clusters."""

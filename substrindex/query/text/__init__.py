"""What an index finds in a running text."""

"""Where words and phrases begin and end, from the corpus's statistics and Unicode's properties."""

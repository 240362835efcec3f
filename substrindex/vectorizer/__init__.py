"""The scikit-learn transformers from texts to features."""

from substrindex.vectorizer.classes import ClassVectorizer
from substrindex.vectorizer.texts import TextVectorizer

__all__ = ["ClassVectorizer", "TextVectorizer"]

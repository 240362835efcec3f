"""Classes, neighbors and features for every substring of a corpus, with no tokenizer or dictionary."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from substrindex.errors import InputError, LimitError, OptionError, SchedulerError, StoreError, SubstrindexError

if TYPE_CHECKING:
    from substrindex.api import add, build, open
    from substrindex.corpus.documents import Document
    from substrindex.corpus.readers.corpus import read
    from substrindex.exports import export
    from substrindex.query.index import Index
    from substrindex.vectorizer import ClassVectorizer, TextVectorizer

# Each name loads its module on first use, so that a program pays only for what it calls.
_HOMES = {
    "ClassVectorizer": "vectorizer",
    "Document": "corpus.documents",
    "Index": "query.index",
    "TextVectorizer": "vectorizer",
    "add": "api",
    "build": "api",
    "export": "exports",
    "open": "api",
    "read": "corpus.readers.corpus",
}

__all__ = [
    "ClassVectorizer",
    "Document",
    "Index",
    "InputError",
    "LimitError",
    "OptionError",
    "SchedulerError",
    "StoreError",
    "SubstrindexError",
    "TextVectorizer",
    "add",
    "build",
    "export",
    "open",
    "read",
]


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("substrindex")
    if name == "verbs":
        return import_module("substrindex.verbs")
    if name not in _HOMES:
        raise AttributeError(f"module 'substrindex' has no attribute {name!r}")
    return getattr(import_module(f"substrindex.{_HOMES[name]}"), name)

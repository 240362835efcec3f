"""All the parts of a stored index, as mapped arrays. Queries and additions both start from these."""

from functools import cached_property
from typing import TYPE_CHECKING

from substrindex.corpus.alphabet import Alphabet
from substrindex.embedding.projection import Embedding
from substrindex.errors import StoreError
from substrindex.index.documents import load_documents
from substrindex.index.embedding import load_embedding
from substrindex.index.groups import load_groups
from substrindex.index.migration import as_current
from substrindex.index.settings import is_model, load_settings
from substrindex.index.text import load_alphabet, load_kinds, load_tree
from substrindex.index.vectors import load_vectors
from substrindex.index.words import load_phrases, load_word_model, load_words
from substrindex.store import Store
from substrindex.words.sequence import Words

if TYPE_CHECKING:
    from substrindex.words.model import WordModel


class Contents:
    """What the views share."""

    is_model = False

    def __init__(self, store: Store) -> None:
        if is_model(store) and not self.is_model:
            raise StoreError(f"{store.path}: it is a model, which has no text; use the index that it was exported from")
        self.store = store = as_current(store)
        self.settings = load_settings(store)
        self.tree = load_tree(store, self.settings)
        self.kinds = load_kinds(store)
        self.documents, self.titles, self.ids = load_documents(store)
        self.groups = load_groups(store)
        self.phrases, self.termhood = load_phrases(store)

    @cached_property
    def words(self) -> Words:
        return load_words(self.store)

    @cached_property
    def word_model(self) -> "WordModel | None":
        """None where the symbols are words."""
        return None if self.settings.unit == "word" else load_word_model(self.store)

    @cached_property
    def alphabet(self) -> Alphabet:
        return load_alphabet(self.store, self.settings)


class ViewContents:
    def __init__(self, contents: Contents, name: str) -> None:
        self._contents, self.name = contents, name
        self.settings = contents.settings.views[name]
        vectors, clustering = load_vectors(contents.store, name)
        self.vectors, self.groups, self.rows, self.tier_bounds = vectors
        self.centroids, self.labels, self.splits = clustering

    @cached_property
    def embedding(self) -> Embedding:
        shared = self._contents
        return load_embedding(shared.store, self.name, self.settings, shared.tree, shared.words.sequence)

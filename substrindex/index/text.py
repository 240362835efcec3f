"""The text as symbols, its suffix array and tree, and its alphabet."""

from typing import TYPE_CHECKING

import numpy as np

from substrindex.arrays import Ints
from substrindex.corpus.alphabet import Alphabet
from substrindex.index.settings import Settings
from substrindex.runtime.workers import slices
from substrindex.store import Store, pack_strings
from substrindex.suffixes.tree import Tree

if TYPE_CHECKING:
    from substrindex.store.writer import Writer


def save_text(out: "Writer", symbols: Ints, suffixes: Ints) -> None:
    """These are known first, and are written while the analysis runs. Nearly any characters fit 16 bits."""
    narrow = symbols.max() <= np.iinfo(np.int16).max
    blocks = (symbols[block] for block in slices(len(symbols), 1 << 20))
    out.put_blocks("text", symbols.shape, np.int16 if narrow else np.int32, blocks)
    out.put("suffixes", suffixes)


def save_tree(out: "Writer", tree: Tree) -> None:
    out.put("tree", tree.slots)


def load_tree(store: Store, settings: Settings) -> Tree:
    return Tree(store["text"], store["suffixes"], store["tree"], settings.max_length)


def save_alphabet(out: "Writer", alphabet: Alphabet, kinds: Ints) -> None:
    out.put("alphabet/spellings", pack_strings(alphabet.spellings))
    out.put("alphabet/kinds", kinds)


def load_alphabet(store: Store, settings: Settings) -> Alphabet:
    spellings = store.strings("alphabet/spellings")
    if settings.unit == "word":
        from substrindex.index.word_alphabet import StoredWords

        return StoredWords(spellings, settings.normalization)
    store.check(spellings.data, spellings.bounds)
    return Alphabet(spellings.tolist(), "char", settings.normalization)


def load_kinds(store: Store) -> Ints:
    return store["alphabet/kinds"]

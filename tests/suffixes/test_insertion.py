"""The merged suffix array, against sorting the suffixes themselves."""

import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from substrindex.corpus.readers.corpus import as_stretches
from substrindex.corpus.text import encode_corpus
from substrindex.runtime.workers import start_workers
from substrindex.suffixes.groups import join_groups
from substrindex.suffixes.insertion import insert_suffixes
from substrindex.suffixes.nodes import find_nodes
from substrindex.suffixes.suffix_array import sort_suffixes
from substrindex.suffixes.tree import build_tree

DOCUMENTS = st.lists(st.builds(str.__mul__, st.text("ab. 。", max_size=6), st.integers(1, 30)), max_size=5)


def merged(old, new):
    """The whole text, and its suffix array."""
    with start_workers(2) as workers:
        text = encode_corpus(as_stretches(old), "char", "none", workers)
        added = encode_corpus(as_stretches(new), "char", "none", workers, text.alphabet.spellings)
        suffixes = sort_suffixes(text.symbols, text.counts, workers)
        nodes = find_nodes(text.symbols, text.alphabet.kinds(), suffixes, 2, workers)
        tree = build_tree(text.symbols, suffixes, *join_groups(nodes, 1, 8)[1:], 8, workers.space)[0]
        whole = insert_suffixes(tree, added.symbols, sort_suffixes(added.symbols, added.counts, workers), workers)
    return np.append(text.symbols, added.symbols[1:]), whole


@given(DOCUMENTS, DOCUMENTS)
@example(["a" * 100, "ab" * 50], ["a" * 101, "a" * 100, "", "ab" * 50, "ab" * 40 + "c"])
def test_merging_is_sorting(old, new):
    text, suffixes = merged(["aa", *old], [*new, *old[:1], "z"])
    symbols = text.tolist()
    assert suffixes.tolist() == sorted(np.flatnonzero(text), key=lambda at: symbols[at : symbols.index(0, at)])


def test_a_long_document_added_again_is_not_compared_to_its_end():
    size = 1_000_000  # Comparing every suffix to its end would take hours.
    suffixes = merged(["a" * size], ["a" * size])[1]
    assert np.array_equal(suffixes[::2], np.arange(size, 0, -1))
    assert np.array_equal(suffixes[1::2], suffixes[::2] + size + 1)

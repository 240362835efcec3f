import unicodedata
from itertools import pairwise

import brute_force
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from substrindex import Document
from substrindex.corpus import text as encoding
from substrindex.corpus.normalization import joins_previous, normalize_many
from substrindex.runtime.workers import start_workers

NORMALIZATIONS = ["nfkc", "nfkc-casefold", "none"]
AWKWARD = (
    "aAeßẞİıΣςǰᾳͅ\u0301\u0323\u0307か\u3099ｶﾞﾟ゛㍿…￣ﬁ"
    "각가\u1100\u1161\u11a8ㄱㅏㄳ\u0b47\u0b3e\u0f73\u0344ำ \n\r\t\u3000\0𠮷。"
)
texts = st.text(st.sampled_from(AWKWARD), max_size=12) | st.text(max_size=12)


def normalized(strings, mode):
    points, bounds = normalize_many(strings, mode)
    return ["".join(map(chr, points[start:end])) for start, end in pairwise(bounds)]


@pytest.mark.parametrize("mode", NORMALIZATIONS)
@settings(max_examples=150)
@given(strings=st.lists(texts, max_size=8))
def test_many_strings_normalize_as_each_does_alone(mode, strings):
    assert normalized(strings, mode) == [brute_force.normalize(string, mode) for string in strings]


@pytest.mark.parametrize("mode", NORMALIZATIONS[:2])
def test_every_character_that_can_change_normalizes_as_unicodedata_says(mode):
    changing = [each for each in map(chr, range(0x20000)) if unicodedata.normalize("NFKD", each.casefold()) != each]
    strings = [*(f"a{each}\u0301{each}" for each in changing), *(unicodedata.normalize("NFD", c) for c in changing)]
    assert normalized(strings, mode) == [brute_force.normalize(string, mode) for string in strings]


def test_every_combining_character_joins_the_one_before():
    assert all(joins_previous(each) for each in map(chr, range(0x20000)) if unicodedata.combining(each))


@pytest.mark.parametrize("unit", ["char", "word"])
@settings(max_examples=120)
@given(
    documents=st.lists(texts, max_size=6),
    mode=st.sampled_from(NORMALIZATIONS),
    batch=st.integers(1, 30),
    stretch=st.integers(1, 40),
)
def test_corpus_and_queries_get_the_same_symbols_wherever_batches_are_cut(unit, documents, mode, batch, stretch):
    stretches = [
        (Document(each[start : start + stretch], f"題{number}", str(number)), start + stretch > len(each))
        for number, each in enumerate(documents)
        for start in range(0, len(each) + 1, stretch)
    ]
    with pytest.MonkeyPatch.context() as patch, start_workers(1) as workers:
        patch.setattr(encoding, "_BATCH", batch)
        text = encoding.encode_corpus(stretches, unit, mode, workers)
    assert text.ids.tolist() == [title[1:] for title in text.titles.tolist()] == list(map(str, range(len(documents))))
    expected = brute_force.Corpus(documents, unit, mode).documents
    spellings = text.alphabet.spellings
    assert [spellings[symbol] for symbol in text.symbols] == ["", *(s for each in expected for s in (*each, ""))]
    assert text.counts.tolist() == [text.symbols.tolist().count(symbol) for symbol in range(len(spellings))]
    for copies in (1, 17):  # Few strings and many take different ways.
        symbols, bounds = text.alphabet.encode_many(documents * copies)
        assert [tuple(spellings[s] for s in symbols[a:b]) for a, b in pairwise(bounds)] == expected * copies

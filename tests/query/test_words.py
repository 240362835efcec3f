import pytest

from substrindex.corpus.alphabet import Alphabet
from substrindex.index.word_alphabet import StoredWords
from substrindex.store import pack_strings

SPELLINGS = ["", "の", "\n", "cat", "cut", "ca", "東京", "京東", "a\0", "𠮷"]
STRINGS = ["", " ", "cat cut", "ＣＡＴ  ca\n\n東京", "at c cats 京", "a\0 a 𠮷", "\ud800", "￣ の"]


@pytest.mark.parametrize("scans", [0, 1000], ids=["dictionary", "scanned"])
@pytest.mark.parametrize("normalization", ["none", "nfkc-casefold"])
def test_stored_words_answer_as_an_alphabet_in_memory(scans, normalization, monkeypatch):
    monkeypatch.setattr("substrindex.index.word_alphabet._SCANS_WORTH_A_DICTIONARY", scans)
    stored, plain = StoredWords(pack_strings(SPELLINGS), normalization), Alphabet(SPELLINGS, "word", normalization)
    assert list(map(stored.encode, STRINGS)) == list(map(plain.encode, STRINGS))
    for ours, theirs in zip(stored.encode_many(STRINGS), plain.encode_many(STRINGS), strict=True):
        assert (ours.dtype, ours.tolist()) == (theirs.dtype, theirs.tolist())
    assert stored.decode([6, 1, 3]) == "東京 の cat"
    assert (list(stored.spellings), stored.spellings[1:], len(stored)) == (SPELLINGS, SPELLINGS[1:], len(SPELLINGS))

import random
from collections import Counter

import brute_force
import numpy as np
import pytest
from stages import MODES, analysed, representatives, running, sorted_text

import substrindex
from substrindex.suffixes import merge, nodes, shards, suffix_array, ties

UNITS = ["char", "word"]


@pytest.fixture
def tiny_blocks(monkeypatch):
    monkeypatch.setattr(shards, "_BLOCK", 7)
    monkeypatch.setattr(nodes, "_BLOCK", 5)


def assert_sorted(text, suffixes):
    symbols = text.symbols.tolist()
    positions = [position for position, symbol in enumerate(symbols) if symbol]
    assert suffixes.tolist() == sorted(positions, key=lambda at: symbols[at : symbols.index(0, at)])


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize("seed", range(10))
def test_suffixes_sort_to_their_documents_end_then_by_position(seed, unit, tiny_blocks):
    assert_sorted(*sorted_text(brute_force.random_documents(seed, unit), unit=unit))


@pytest.fixture(params=[(5, 1), (7, 2), (40, 4), (150, 16)], ids=str)
def tiny_shards(request, monkeypatch):
    size, side = request.param
    monkeypatch.setattr(suffix_array, "_LARGEST_SHARD", size)
    monkeypatch.setattr(merge, "_RANGE", 30)
    for name, value in {"_SIDE": side, "DEPTH": side**2, "_BLOCK": 11}.items():
        monkeypatch.setattr(ties, name, value)


def fibonacci_word(size):
    one, other = "a", "ab"
    while len(other) < size:
        one, other = other, other + one
    return other[:size]


NOISE = "".join(random.Random(0).choices("abc", k=300))
REPEATS = {
    "one symbol": ["a" * 700],
    "one symbol, then a greater": ["a" * 700 + "b"],
    "a period": ["abc" * 200 + "a", "bca" * 150],
    "fibonacci": [fibonacci_word(900)],
    "copies of a document": [NOISE] * 3,
    "copies within a document": [f"{NOISE}x{NOISE}a{NOISE}"],
    "empty and equal documents": ["", "ab", "", "", "ab", "b"] * 20,
}


@pytest.mark.parametrize("name", REPEATS)
def test_shards_merge_into_the_same_order_however_long_the_repeats(name, tiny_shards):
    assert_sorted(*sorted_text(REPEATS[name]))


@pytest.mark.parametrize("seed", range(6))
def test_shards_of_random_documents_merge_into_the_same_order(seed, tiny_shards):
    assert_sorted(*sorted_text(brute_force.random_documents(seed, UNITS[seed % 2]), unit=UNITS[seed % 2]))


@pytest.mark.parametrize("alphabet", [253, 254, 255, 256, 600, 70_000])
def test_suffixes_sort_with_symbols_of_every_width(alphabet):
    draw = random.Random(alphabet)
    words = [f"w{number}" for number in range(alphabet)] * 2
    draw.shuffle(words)
    documents = [" ".join(words[start : start + 5]) for start in range(0, len(words), 5)]
    assert_sorted(*sorted_text(documents + documents[:300], unit="word"))


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize("seed", range(30))
def test_groups_are_the_maximal_repeats_within_sentences(seed, unit, tiny_blocks):
    documents = brute_force.random_documents(seed, unit, size=[20, 40, 110][seed % 3])
    limits = {"min_count": 2 + seed % 5 // 3, "min_length": 1 + seed % 7 // 5, "max_length": [1, 2, 4, 9][seed % 4]}
    corpus = brute_force.Corpus(documents, unit)
    if not corpus.groups(**limits):
        with pytest.raises(substrindex.InputError, match="no string"):
            analysed(documents, unit=unit, **limits)
        return
    found = analysed(documents, unit=unit, **limits)
    assert sorted(representatives(found)) == sorted(corpus.groups(**limits))
    assert found.groups.counts.tolist() == [len(corpus.occurrences(each)) for each in representatives(found)]


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize("seed", range(14))
def test_any_string_has_its_count_group_and_representative(seed, unit, tmp_path):
    documents = brute_force.random_documents(seed, unit)
    limits = {"min_count": 2 + seed % 2, "min_length": 1 + seed % 5 // 3, "max_length": [2, 5, 32][seed % 3]}
    index = substrindex.build(documents, tmp_path / "index.h5", unit=unit, paper=seed % 4 == 3, **limits)
    corpus = brute_force.Corpus(documents, unit)
    groups = corpus.groups(**limits)
    stored = set().union(*groups.values())
    strings = list(brute_force.random_strings(corpus, seed))
    numbers = {}
    for text in strings:
        string, found = brute_force.split(text, unit), index.lookup(text)
        places = corpus.occurrences(string)
        assert found.count == len(places), text
        if places:  # It is spelled as in the documents. A query drops a line break at its edge.
            expected = brute_force.join(corpus.extend(string, places), unit)
            assert brute_force.split(found.representative, unit) == brute_force.split(expected, unit)
        assert (found.representative is None) == (not places)
        assert (found.origin == "stored") == (found.group is not None) == (string in stored), text
        assert (found.origin == "projected") == (bool(places) and string not in stored), text
        for line, (document, position) in zip(index.concordance(text, None), places, strict=True):
            ends = line.offset, line.offset + len(line.string)
            first, last = (len(brute_force.split(documents[document][:end] + " x", unit)) for end in ends)
            added = len(brute_force.split(" x", unit))
            assert line.document == document and first <= position + added <= last - len(string)
            assert first == position + added or brute_force.split(line.string, unit) != string  # Part of a character.
        if string in stored:
            assert numbers.setdefault(found.group, found.representative) == found.representative
    assert len(set(numbers.values())) == len(numbers)
    assert index.info().groups == len(groups)
    for mode in MODES:
        with running(mode):
            assert index.counts(strings).tolist() == list(map(corpus.count, strings))


def test_abracadabra(tmp_path):
    index = substrindex.build(["abracadabra"], tmp_path / "index.h5")
    members = [index.lookup(string) for string in ["ab", "br", "bra", "ra", "b", "r", "abr", "abra"]]
    assert {(each.group, each.representative, each.count) for each in members} == {(members[0].group, "abra", 2)}
    alone = index.lookup("a")
    assert (alone.representative, alone.count, alone.group) == ("a", 5, 1 - members[0].group)
    assert index.info().groups == 2
    assert index.lookup("cad").representative == "abracadabra"


def test_sentence_ends_cut_groups_but_not_counts(tmp_path):
    index = substrindex.build(["到着した。この箱は2.5kg. Yes", "出発した。この袋も2.5kg. Yes"], tmp_path / "index.h5")
    across = index.lookup("した。この")
    assert (across.count, across.origin) == (2, "projected")
    assert [index.lookup(string).representative for string in ["した", "この", "5", "Y"]] == [
        "した。",
        "この",
        "2.5kg.",
        " Yes",
    ]


def test_a_repeat_longer_than_any_block_is_one_group(tmp_path, tiny_blocks):
    repeat = "".join(random.Random(0).choices("abcdefgh", k=2500))
    index = substrindex.build([f"<{repeat}>", f"({repeat})"], tmp_path / "index.h5")
    found = [index.lookup(repeat[100:end]) for end in (132, 133, 2400)]
    assert [(each.count, each.origin) for each in found] == [(2, "stored"), (2, "projected"), (2, "projected")]
    assert {each.representative for each in found} == {repeat}


def test_an_alphabet_past_65535_words(tmp_path):
    words = [f"w{number}" for number in range(66_000)]
    shuffled = random.Random(0).sample(words, len(words))
    text = [*shuffled, "zz1", "zz2", "x", "zz1", "zz2", *words]
    index = substrindex.build(
        [" ".join(text)], tmp_path / "index.h5", unit="word", min_count=2, view="adjacent", rank=8, clusters=8
    )
    assert index.info().alphabet == 66_003
    counted = Counter(text)
    assert index.counts(list(counted)).tolist() == list(counted.values())
    assert set(index.counts([" ".join(text[at : at + 3]) for at in range(0, 66_000, 7)])) == {1}
    assert index.lookup("zz2").representative == "zz1 zz2"
    np.testing.assert_allclose(np.linalg.norm(index.vectors(["x", "w9999", "zz1"]), axis=1), 1, atol=1e-5)

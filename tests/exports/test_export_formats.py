import csv
import io
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st

import substrindex
from substrindex.corpus.readers.sample import sample_files
from substrindex.exports import FORMATS, escape, unescape
from substrindex.exports.vector_files import decimal_rows

AWKWARD = [
    "a b",
    "a\tb",
    "a\nb",
    "a\r",
    "\xa0",
    "\u3000",
    "\u2028",
    "\x85",
    "\0",
    "\x1b[1m",
    "%20",
    "5%",
    "ＡＢＣ",
    '"',
]


def rows_of(index, to, separator="\t", **options):
    out = io.BytesIO()
    substrindex.export(index, out, to=to, **options)
    return [line.split(separator) for line in out.getvalue().decode().splitlines()]


@given(st.text(st.sampled_from("%20aF \t\n\xa0\ufeff家") | st.characters(codec="utf-8"), min_size=1))
def test_the_escape_is_reversible_and_leaves_nothing_to_split_at(string):
    assert unescape(escape(string)) == string
    assert escape(string).split() == escape(string).splitlines() == [escape(string)]


def test_the_escape_leaves_ordinary_words_alone():
    assert list(map(escape, ["100%", "%", "C:\\", "家康", "a b", "%41"])) == [
        "100%",
        "%",
        "C:\\",
        "家康",
        "a%20b",
        "%2541",
    ]


@pytest.mark.parametrize("clusters", [None, 5])
def test_classes_are_those_of_the_adjacent_view(sample_index, clusters):
    rows = rows_of(sample_index, "mkcls", clusters=clusters)
    strings = [unescape(word) for word, _ in rows]
    assert len(set(strings)) == len(strings) == sample_index.info().phrases
    expected = sample_index.cluster_ids(strings, view="adjacent", clusters=clusters)
    assert [int(number) for _, number in rows] == expected.tolist()
    assert (np.diff(sample_index.counts(strings)) <= 0).all()


def test_a_word_index_lists_each_stored_word_even_where_two_share_a_group(word_index):
    assert word_index.lookup("Hong").group == word_index.lookup("Kong").group
    classes = dict(rows_of(word_index, "mkcls"))
    assert classes["Hong"] == classes["Kong"]
    assert len(classes) == 20
    assert not {"Lyon", "Hong%20Kong", "%0A"} & set(classes)


def test_only_the_class_formats_leave_out_the_phrases_of_a_word_index(tmp_path):
    texts = [" ".join(document.text) for document in substrindex.read(*sample_files()[:1])]
    index = substrindex.build(texts, tmp_path / "spaced.h5", unit="word")
    words = {unescape(word) for word, _ in rows_of(index, "mkcls")}
    strings = {unescape(row[0]) for row in rows_of(index, "word2vec", " ")[1:]}
    assert words < strings
    assert {" " in word for word in words} == {False}
    assert {" " in phrase for phrase in strings - words} == {True}


def test_brown_has_the_paths_and_token_counts_of_a_word_index(word_index):
    paths = word_index.cluster_paths(view="adjacent", clusters=4)
    rows = rows_of(word_index, "brown", clusters=4)
    words = [word for _, word, _ in rows]
    assert [row[0] for row in rows] == [paths[i] for i in word_index.cluster_ids(words, view="adjacent", clusters=4)]
    assert [int(row[2]) for row in rows] == word_index.counts(words).tolist()


@pytest.mark.parametrize("clusters", [None, 1])
def test_markers_and_unknown_words_have_classes_and_leaves_of_their_own(word_index, clusters):
    words = ["<s>", "</s>", "<unk>", "𓀀", *dict(rows_of(word_index, "mkcls"))]
    classes = [int(number) for _, number in rows_of(word_index, "mkcls", vocabulary=words, clusters=clusters)]
    size = clusters or 8
    assert classes[:4] == [size + 1, size + 2, size + 3, size]
    paths = {path for path, _, _ in rows_of(word_index, "brown", vocabulary=words, clusters=clusters)}
    assert len(paths) == len(set(classes))
    assert not any(a.startswith(b) for a, b in permutations(paths, 2))


def test_srilm_probabilities_are_positive_and_sum_to_one_under_names_that_are_no_words(sample_index):
    counts = {"徳川家康": 10**12, "織田信長": 0, "江戸": 3, "CLASS-00000": 1, "CLASS--00000": 2, "<s>": 0, "a b": 4}
    rows = rows_of(sample_index, "srilm", " ", vocabulary=counts, clusters=1)
    assert {unescape(word) for _, _, word in rows} == set(counts)
    totals = Counter()
    for name, share, _ in rows:
        assert float(share) > 0
        assert name not in counts
        totals[name] += float(share)
    assert list(totals.values()) == pytest.approx([1] * len(totals))


def test_an_srilm_class_of_a_word_index_expands_to_several_words(word_index):
    rows = rows_of(word_index, "srilm", " ", vocabulary={"Hong Kong": 3, "Paris": 1}, clusters=1)
    assert rows == [["CLASS-00000", "0.75", "Hong", "Kong"], ["CLASS-00000", "0.25", "Paris"]]


@pytest.mark.parametrize("to", ["brown", "srilm"])
@pytest.mark.parametrize("vocabulary", [None, ["江戸"]])
def test_substring_counts_are_never_passed_off_as_token_counts(sample_index, to, vocabulary):
    with pytest.raises(substrindex.OptionError, match="WORD<TAB>COUNT"):
        rows_of(sample_index, to, vocabulary=vocabulary)


@pytest.mark.parametrize("to", ["word2vec", "word2vec-binary"])
def test_gensim_loads_the_vectors(sample_index, tmp_path, to):
    words = ["徳川家康", "𓀀", *AWKWARD]
    substrindex.export(sample_index.path, tmp_path / "v", to=to, vocabulary=words)
    loaded = KeyedVectors.load_word2vec_format(tmp_path / "v", binary=FORMATS[to].binary)
    assert list(map(unescape, loaded.index_to_key)) == words
    np.testing.assert_allclose(loaded.vectors, sample_index.vectors(words), atol=1e-6)


def test_decimals_are_what_formatting_gives():
    values = np.random.default_rng(0).uniform(-1, 1, (50, 7)).astype(np.float32)
    values[0] = [1, -1, 0, 0.9999999, -1e-9, 0.001, -0.000999]
    assert decimal_rows(values, " ") == [" ".join(f"{value:.6f}" for value in row).encode() for row in values.tolist()]


def test_the_projector_files_have_a_row_for_each_string(sample_index, tmp_path):
    substrindex.export(sample_index, tmp_path / "p", to="projector", vocabulary=AWKWARD, view="adjacent")
    header, *rows = (line.split("\t") for line in (tmp_path / "p/metadata.tsv").read_text("utf-8").splitlines())
    assert header == ["string", "occurrences", "origin", "cluster"]
    assert [unescape(row[0]) for row in rows] == AWKWARD
    vectors = np.loadtxt(tmp_path / "p/vectors.tsv", delimiter="\t")
    np.testing.assert_allclose(vectors, sample_index.vectors(AWKWARD, view="adjacent"), atol=1e-6)


def test_csv_keeps_text_as_text(sample_index, tmp_path):
    words = ["=1+1", "007", "a,b", "'", *AWKWARD]
    substrindex.export(sample_index, tmp_path / "t.csv", to="csv", vocabulary=words)
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["string"] for row in rows[:2]] == ["'=1+1", "'007"]
    assert [row["string"].removeprefix("'") for row in rows] == words
    assert [row["origin"] for row in rows] == sample_index.origins(words)


def test_the_tally_counts_each_origin(word_index):
    exported = substrindex.export(
        word_index, io.BytesIO(), to="mkcls", vocabulary=["Ann", "Bob", "Lyon", "Ann Ann", "𓀀"]
    )
    assert exported.origins == {"stored": 2, "projected": 1, "composed": 1, "unknown": 1}

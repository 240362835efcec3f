"""Adding documents, against a rebuild and against brute force."""

import random
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest

import substrindex
from substrindex.corpus.readers.sample import sample_files
from substrindex.words.sequence import words_before

CASES = {
    "default": {},
    "every view": {"view": ["blend", "adjacent", "sentence", "document"], "max_length": 4},
    "paper": {"paper": True, "min_count": 3, "view": ["adjacent", "sentence", "document"]},
    "words": {"unit": "word", "clusters": 4, "min_length": 2},
}
LONGEST = 7


def corpus(seed, size, letters="abcdeあい"):
    """Words from a small stock, so that groups have many members."""
    stock, draw = random.Random(0), random.Random(seed)
    words = ["".join(stock.choices(letters, k=stock.randint(1, 6))) for _ in range(25)]
    return [" ".join(draw.choices([*words, "a.", "。"], k=draw.randint(0, 30))) for _ in range(size)]


def substrings(texts, unit="char"):
    sequences, gap = ([text.split() for text in texts], " ") if unit == "word" else (texts, "")
    return Counter(
        gap.join(symbols[start:end])
        for symbols in sequences
        for start in range(len(symbols))
        for end in range(start + 1, min(start + LONGEST, len(symbols)) + 1)
    )


def stored(index, strings):
    return [string for string, origin in zip(strings, index.origins(strings), strict=True) if origin == "stored"]


@pytest.fixture(scope="module", params=CASES)
def history(request, tmp_path_factory):
    """An index before, between and after two additions: a small one that is merged, and a large one."""
    options, path = {"min_count": 3} | CASES[request.param], tmp_path_factory.mktemp("add") / "index.h5"
    texts = corpus(1, 60)
    steps = [(texts, substrindex.build(texts, path, **options))]
    for more in ([*corpus(2, 3, "abcdxyあ"), "", texts[0], "xyz xyz xyz xyz"], corpus(3, 40, "bcdeい한")):
        texts = texts + more
        steps.append((texts, substrindex.add(more, path)))
    return options, steps


def test_counts_are_exact_and_groups_are_a_rebuilds(history, tmp_path):
    options, steps = history
    for (_, before), (texts, after) in pairwise(steps):
        expected = substrings(texts, options.get("unit"))
        strings = list(expected)
        assert after.counts(strings).tolist() == list(expected.values())
        rebuilt = substrindex.build(texts, tmp_path / "rebuilt.h5", **options)
        kept = stored(after, strings)
        assert set(kept) == {*stored(rebuilt, strings), *stored(before, strings)}
        assert len(kept) > len(stored(before, strings))
        for string in kept[::7]:
            assert after.lookup(string).representative == rebuilt.lookup(string).representative
        after.verify()


def test_stored_strings_keep_their_vectors_and_clusters(history):
    options, steps = history
    last = steps[-1][1]
    for texts, index in steps[:-1]:
        strings = stored(index, list(substrings(texts, options.get("unit"))))
        for view in index.views:
            assert np.array_equal(last.vectors(strings, view=view), index.vectors(strings, view=view))
            assert np.array_equal(last.cluster_ids(strings, view=view), index.cluster_ids(strings, view=view))
            assert last.cluster_paths(view=view) == index.cluster_paths(view=view)
            grown = last.stored_view(view)
            is_known = grown.labels[grown.groups] != grown.unknown_cluster
            assert np.allclose(np.linalg.norm(grown.vectors, axis=1), is_known, atol=1e-4)


def test_every_phrase_is_a_member_of_its_group(history):
    for _, index in history[1][1:]:
        text = index.stored_view().text
        whole = np.flatnonzero(text.phrases.wholeness > 0)
        assert [index.lookup(phrase).group for phrase in text.spell(whole)] == whole.tolist()


def test_old_segments_stay_and_new_ones_follow(history):
    (_, first), *_, (_, last) = history[1]
    old, new = (index.stored_view().text.words.sequence for index in (first, last))
    assert np.array_equal(new.numbers[: len(old.numbers)], old.numbers)
    before = np.array([words_before(new, position) for position in range(len(new.ranks))])
    assert set(np.diff(before)) <= {0, 1}
    assert np.array_equal(np.flatnonzero(new.numbers == 0), before[last.stored_view().text.documents - 1])


def test_a_part_below_the_minimum_length_is_kept(tmp_path):
    before = substrindex.build(["xabracy", "zabracw", "qrsq", "tqrs"], tmp_path / "i.h5", min_length=3, min_count=2)
    after = substrindex.add(["ab"], tmp_path / "i.h5")
    found = after.lookup("ab")
    assert (found.origin, found.count, found.representative) == ("stored", 3, "ab")
    assert found.group != after.lookup("abrac").group
    assert np.array_equal(after.vectors(["ab"]), before.vectors(["abrac"]))


def test_new_symbols_and_documents_become_features(tmp_path):
    substrindex.build(corpus(1, 60), tmp_path / "i.h5", view=["adjacent", "document"], paper=True, min_count=3)
    index = substrindex.add([substrindex.Document("甲xyz乙 甲xyz丙 丁xyz乙", title="new")], tmp_path / "i.h5")
    assert {("left", "甲", 2), ("right", "乙", 2)} <= {(f.context, f.text, f.count) for f in index.features("xyz")}
    assert [(f.text, f.count) for f in index.features("xyz", view="document")] == [("new", 3)]


def test_a_phrase_of_new_documents_lands_among_their_subject(tmp_path):
    subjects = [corpus(1, 40, letters) for letters in ("abcde", "vwxyz")]
    substrindex.build(subjects[0] + subjects[1], tmp_path / "i.h5", view="document", rank=4)
    more = [f"{text} {name} {name}" for texts, name in zip(subjects, "甲乙", strict=True) for text in texts[:5]]
    index = substrindex.add(more, tmp_path / "i.h5")
    assert index.similarity("甲", "c") > index.similarity("甲", "x") + 0.5
    assert index.similarity("乙", "x") > index.similarity("乙", "c") + 0.5


@pytest.mark.parametrize("paper", [False, True])
def test_a_copy_of_a_document_gets_about_its_column(tmp_path, paper):
    texts = [document.text[:1500] for document in substrindex.read(*sample_files())]
    substrindex.build(texts, tmp_path / "i.h5", view="document", paper=paper, rank=16, min_count=3)
    projection = substrindex.add(texts[::20], tmp_path / "i.h5").stored_view().embedding.projection
    originals, copies = projection[: len(texts) : 20], projection[len(texts) :]
    lengths = np.linalg.norm(copies), np.linalg.norm(originals)
    assert np.vdot(copies, originals) > 0.8 * lengths[0] * lengths[1]
    assert 0.5 < lengths[0] / lengths[1] < 2


@pytest.mark.parametrize("unit", ["char", "word"])
def test_dedupe_holds_across_additions(tmp_path, unit):
    texts, path = list(dict.fromkeys(filter(None, corpus(1, 30)))), tmp_path / "i.h5"
    built = substrindex.build([*texts, "ABC d"], path, dedupe=True, unit=unit)
    assert substrindex.add([texts[3], "ＡＢＣ d"], path).build_id == built.build_id
    grown = substrindex.add([texts[3], "ABC", "ABC", "ABC d e"], path)
    assert (grown.count("ABC"), grown.info().added["documents"]) == (3, 2)


def test_the_file_is_the_same_at_any_thread_count(sample_index, tmp_path):
    more = [document.text[::2] for document in list(substrindex.read(*sample_files()))[:12]]
    paths = [shutil.copy(sample_index.path, tmp_path / f"{threads}.h5") for threads in (1, 3)]
    assert substrindex.add(more, paths[0], threads=1).build_id == substrindex.add(more, paths[1], threads=3).build_id


def test_concurrent_additions_lose_nothing(tmp_path):
    substrindex.build(corpus(1, 30), tmp_path / "i.h5")
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda text: substrindex.add([text], tmp_path / "i.h5"), "甲乙丙"))
    index = substrindex.open(tmp_path / "i.h5")
    assert index.counts(list("甲乙丙")).tolist() == [1, 1, 1]
    assert index.info().added == {"documents": 3, "characters": 3}


def test_a_refusal_leaves_the_file_as_it_was(tmp_path):
    path = tmp_path / "i.h5"
    vectors = substrindex.build(corpus(1, 30), path).stored_view().vectors.fine.codes.tobytes()
    whole = path.read_bytes()
    for texts, options in [([], {}), ([" ", ""], {}), (["a"], {"rank": 3}), (["a"], {"threads": 0})]:
        with pytest.raises(substrindex.SubstrindexError):
            substrindex.add(texts, path, **options)
        assert path.read_bytes() == whole
    damaged = bytearray(whole)
    damaged[whole.index(vectors)] ^= 1
    path.write_bytes(damaged)
    with pytest.raises(substrindex.StoreError, match="damaged"):
        substrindex.add(["abc"], path)
    assert path.read_bytes() == damaged
    with pytest.raises(substrindex.StoreError, match="no such file"):
        substrindex.add(["abc"], tmp_path / "missing.h5")
    assert list(tmp_path.iterdir()) == [path]

"""A model answers as its index does, and holds nothing of the corpus that is rare."""

import io
import json
import pickle
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest

import substrindex
from substrindex import Document
from substrindex.corpus.normalization import code_points
from substrindex.corpus.readers.sample import sample_files
from substrindex.embedding.pieces import Spellings, pieces_of
from substrindex.embedding.sketches import hashes_of as sketch_hashes
from substrindex.words.atoms import NOTHING_RESERVED, atoms_of
from substrindex.words.hashes import mix

TEXT = "徳川家康は江戸に幕府を開いた。\nＡＢＣ ㍿の鬱蒼たる𓀀と仏教"
NAME = "鰐淵麒麟児"


def model_of(index, path, **options):
    substrindex.export(index, path, to="model", **options)
    return substrindex.open(path)


@pytest.fixture(scope="module")
def model(sample_index, tmp_path_factory):
    return model_of(sample_index, tmp_path_factory.mktemp("model") / "model.h5")


def test_it_splits_text_as_the_index_does(model, sample_index):
    texts = [TEXT, *(document.text for document in substrindex.read(sample_files()[0]))]
    assert list(model.segment_many(texts)) == list(sample_index.segment_many(texts))
    ours, theirs = (
        {(n, *each) for n, text in enumerate(texts) for each in index.annotate(text)} for index in (model, sample_index)
    )
    frequent = {phrase for phrase in theirs if sample_index.count(phrase[3]) >= 5}
    assert len(frequent & ours) > 0.98 * len(frequent)
    assert len(model.class_features(TEXT)) == len(TEXT)


def test_its_strings_have_the_counts_classes_and_vectors_of_the_index(model, sample_index):
    text = model.stored_view().text
    strings = text.spell(np.arange(len(text.groups.counts)))
    assert np.array_equal(sample_index.counts(strings), text.groups.counts)
    assert text.groups.counts.min() == 5
    assert (model.classes_id, model.cluster_paths()) == (sample_index.classes_id, sample_index.cluster_paths())
    for view in model.views:
        assert np.array_equal(model.cluster_ids(strings, view=view), sample_index.cluster_ids(strings, view=view))
        assert (model.vectors(strings, view=view) * sample_index.vectors(strings, view=view)).sum(axis=1).min() > 0.95


def test_no_other_string_is_taken_for_a_stored_one(model):
    text = model.stored_view().text
    held = set(map(text.as_stored, text.spell(np.arange(len(text.groups.counts)))))
    others = sorted(
        {part for each in held for n in range(len(each)) for part in (each[:n], each[n:], each + "の")} - held
    )
    others = [other for other in others if text.as_stored(other) not in held]
    assert set(model.origins(others)) == {"composed", "unknown"}


def test_a_frequent_string_that_it_has_no_room_for_keeps_its_class_and_much_of_its_vector(model, sample_index):
    text = sample_index.stored_view().text
    phrases = text.spell(np.flatnonzero((text.groups.counts >= 5) & (text.phrases.tiers() == 2)))
    origins = zip(phrases, sample_index.origins(phrases), model.origins(phrases), strict=True)
    sketched = [phrase for phrase, *both in origins if both == ["stored", "composed"]]
    assert len(sketched) > 20
    assert np.array_equal(model.cluster_ids(sketched), sample_index.cluster_ids(sketched))
    assert (model.vectors(sketched) * sample_index.vectors(sketched)).sum(axis=1).mean() > 0.8


def test_it_finds_neighbors_and_unseen_strings_as_the_index_does(model, sample_index):
    unseen = ["徳川麟斎", "鳳凰寺", "量子幕府"]
    assert (model.vectors(unseen) * sample_index.vectors(unseen)).sum(axis=1).min() > 0.9
    for ask in (lambda index: index.neighbors("仏教", 30), lambda index: index.expand(["江戸", "京都"], 30)):
        theirs = [each.string for each in ask(sample_index) if sample_index.count(each.string) >= 5][:5]
        assert len({each.string for each in ask(model)} & set(theirs)) >= 4
    assert any(cluster.members for cluster in model.warm_up().clusters())
    assert pickle.loads(pickle.dumps(model)).members(0) == model.members(0)


@pytest.mark.parametrize("call", ["count", "counts", "lookup", "query", "features", "concordance", "search", "terms"])
def test_what_needs_the_text_is_refused_by_name(model, call):
    with pytest.raises(substrindex.OptionError, match=f"^{call} needs the text, and model.h5 is a model"):
        getattr(model, call)("京都")


def test_it_takes_no_addition_and_replaces_no_index(model, sample_index, tmp_path):
    with pytest.raises(substrindex.StoreError, match="is a model"):
        substrindex.add(["新しい文書。"], shutil.copy(model.path, tmp_path / "copy.h5"))
    with pytest.raises(substrindex.StoreError, match="--force"):
        model_of(sample_index, shutil.copy(sample_index.path, tmp_path / "index.h5"))
    for index, options in [(model, {}), (sample_index, {"view": "blend"}), (sample_index, {"min_count": 10**7})]:
        with pytest.raises(substrindex.OptionError):
            model_of(index, tmp_path / "model.h5", **options)
    substrindex.export(sample_index, stream := io.BytesIO(), to="model")
    assert stream.getvalue() == model.path.read_bytes()


def hashes_of(string):
    """All that the word model, its reserved words, the pieces and the sketches could know a part of the string by."""
    found = set()
    for start in range(len(string)):
        for end in range(start + 1, len(string) + 1):
            points = code_points(string[start:end]).copy()
            atoms = atoms_of(points, NOTHING_RESERVED).hashes.tolist()
            for order in (atoms, atoms[::-1]):
                value = 0
                for atom in order:
                    value = mix(value, atom)
                found.add(value)
            found.update(pieces_of(Spellings(points, np.array([0, len(points)])), 4).columns[1:].tolist())
            found.update(sketch_hashes(Spellings(points, np.array([0, len(points)]))).tolist())
    return found


def traces_in(path, name, labels):
    with h5py.File(path) as root:
        datasets = [root[dataset][()] for dataset in json.loads(root.attrs["checksums"])]
    numbers = {number for data in datasets if data.dtype in (np.int64, np.uint64) for number in data.ravel().tolist()}
    data = Path(path).read_bytes()
    return [each for each in [*name, *labels] if each.encode() in data], numbers & hashes_of(name)


@pytest.mark.parametrize(("times", "min_count"), [(2, None), (8, 9)])
@pytest.mark.parametrize("unit", ["char", "word"])
def test_a_rare_name_is_nowhere_in_it(tmp_path, unit, times, min_count):
    gap, random = " " * (unit == "word"), np.random.default_rng(0)
    words = ["京都", "大阪", "の", "寺", "に", "行く", "山田", "さん", "は", "。"]
    texts = [gap.join(random.choice(words, 12)) for _ in range(100)]
    texts[:times] = [gap.join([words[n], "、", NAME, "、", text]) for n, text in enumerate(texts[:times])]
    labels = ["secret title", "secret id", "secret value"]
    documents = [Document(text, *labels[:2], {"kind": labels[2]}) for text in texts]
    index = substrindex.build(documents, tmp_path / "index.h5", unit=unit)
    letters, hashes = traces_in(index.path, NAME, labels)
    assert letters == [*NAME, *labels]
    assert hashes
    model = model_of(index, tmp_path / "model.h5", min_count=min_count)
    assert traces_in(model.path, NAME, labels) == ([], set())
    assert model.origins(["京都", NAME]) == ["stored", "unknown"]
    assert model.segment(texts[-1]) == index.segment(texts[-1])


def test_an_index_of_format_1_has_a_model(tmp_path):
    for name in ("characters.h5", "words.h5", "paper.h5"):
        index = substrindex.open(Path(__file__).parents[2] / "fixtures/format-1" / name)
        model = model_of(index, tmp_path / name, min_count=2)
        strings = model.stored_view().text.spell(np.arange(3))
        assert np.array_equal(model.cluster_ids(strings), index.cluster_ids(strings))


def test_the_commands_take_it(run, sample_index):
    done = run("export", "-i", sample_index.path, "--to", "model", "-o", "model.h5")
    assert "no string seen fewer than 5 times" in done.stderr
    for command in (["segment", "--text", TEXT], ["annotate", "--text", TEXT], ["export"], ["clusters"], ["info"]):
        assert run(*command, "-i", "model.h5").returncode == 0
    lines = run("expand", "江戸", "京都", "-n", 5, "--json", "-i", "model.h5").stdout.splitlines()
    listed = list(map(json.loads, lines))
    assert len(listed) == 5 and all(row["count"] == sample_index.count(row["string"]) for row in listed)
    assert "query needs the text" in run("query", "京都", "-i", "model.h5").stderr

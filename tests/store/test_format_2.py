"""Files of format version 2 open whole, and answer as they did when they were written. Never write them again."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import substrindex
from substrindex import verbs

FOLDER = Path(__file__).parents[2] / "fixtures/format-2"
EXPECTED = json.loads((FOLDER / "answers.json").read_text(encoding="utf-8"))
INDEXES = ["characters.h5", "words.h5", "paper.h5"]


@pytest.mark.parametrize("name", INDEXES)
def test_the_documents_are_as_they_came(name):
    index = substrindex.open(FOLDER / name)
    index.verify()
    assert index.info().format_version == 2
    documents = map(index.document, range(index.info().documents))
    assert [[each.title, each.text, each.attributes["year"]] for each in documents] == EXPECTED[name]["documents"]


@pytest.mark.parametrize("name", INDEXES)
def test_every_origin_answers_as_it_did(name):
    index, answers = substrindex.open(FOLDER / name), EXPECTED[name]["answers"]
    assert {answer["lookup"]["origin"] for answer in answers} == {"stored", "projected", "composed", "unknown"}
    for answer in answers:
        string, view = answer["lookup"]["string"], answer["view"]
        assert index.lookup(string, view=view).as_dict() == answer["lookup"]
        np.testing.assert_allclose(index.vectors([string], view=view)[0], answer["vector"], atol=1e-4)
    assert index.cluster_paths() == EXPECTED[name]["paths"]
    assert index.segment(EXPECTED[name]["documents"][-1][1]) == EXPECTED[name]["words"]


@pytest.mark.parametrize("name", INDEXES)
def test_documents_can_be_added(name, tmp_path):
    old, text = substrindex.open(FOLDER / name), EXPECTED[name]["documents"][0][1]
    new = substrindex.add([text], shutil.copy(FOLDER / name, tmp_path))
    stored = [each["lookup"]["string"] for each in EXPECTED[name]["answers"] if each["lookup"]["origin"] == "stored"]
    assert (new.count(text), new.count(text, where="year>=2020")) == (2, 1)
    assert np.array_equal(new.vectors(stored), old.vectors(stored))


def test_the_model_answers_as_it_did():
    model, expected, source = substrindex.open(FOLDER / "model.h5"), EXPECTED["model.h5"], EXPECTED["characters.h5"]
    model.verify()
    assert model.cluster_ids(expected["strings"]).tolist() == expected["clusters"]
    np.testing.assert_allclose(model.vectors(expected["strings"]), expected["vectors"], atol=1e-4)
    assert model.segment(source["documents"][-1][1]) == source["words"]


def test_the_verb_store_keeps_its_clusters():
    clusters = verbs.open(FOLDER / "verbs.h5").clusters()
    assert [[list(cluster.verbs), list(cluster.nouns)] for cluster in clusters] == EXPECTED["verbs.h5"]

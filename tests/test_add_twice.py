"""`add` skips what the index surely has, and nothing else."""

import gzip
import json
import shutil

import pytest
from texts import JAPANESE, datasets

import substrindex
from substrindex import Document

LONG = "架空丸は港を出て、南の島へ向かった。" * 10


@pytest.fixture
def path(tmp_path):
    return substrindex.build(JAPANESE, tmp_path / "index.h5").path


def added(texts, path, **options):
    addition = substrindex.add(texts, path, **options).addition
    return addition.documents, addition.skipped


def jsonl(path, *records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def test_a_file_is_known_by_its_content_under_any_name(tmp_path):
    first, second = jsonl(tmp_path / "a.jsonl", {"text": LONG}), jsonl(tmp_path / "b.jsonl", *[{"text": "はい"}] * 2)
    path = substrindex.build(first, tmp_path / "index.h5").path
    assert added([shutil.copy(first, tmp_path / "copy.jsonl"), second], path) == (2, 1)
    before = path.read_bytes()
    assert added([second, first], path) == (0, 3)
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(first.read_bytes()))
    assert added(tmp_path / "a.jsonl.gz", path) == (0, 1)
    assert path.read_bytes() == before


def test_another_field_of_the_same_file_is_new(path, tmp_path):
    file = jsonl(tmp_path / "survey.jsonl", {"id": 1, "good": LONG, "bad": "遅い"})
    assert [added(file, path, text_field=field) for field in ("good", "bad", "bad")] == [(1, 0), (1, 0), (0, 1)]


def test_equal_short_answers_all_count(path, tmp_path):
    for name in ("ann", "bob"):
        assert added(jsonl(tmp_path / f"{name}.jsonl", {"text": "特になし"}), path) == (1, 0)
    assert added(["特になし", Document("特になし", id="1"), Document("特になし", id="2")], path) == (3, 0)
    assert substrindex.open(path).count("特になし") == 5


@pytest.mark.parametrize("unit", ["char", "word"])
def test_the_same_id_with_the_same_text_leaves_no_trace(tmp_path, unit):
    old = [Document(text, id=str(number)) for number, text in enumerate(["a b a b", "b c b c", "c a b"])]
    new = [Document("a b x", "changed", "0"), Document("c a b", "moved", "7"), Document("y y", "plain")]
    paths = [substrindex.build(old, tmp_path / name, unit=unit).path for name in ("one.h5", "other.h5")]
    assert added([old[0], new[0], old[1], old[2], *new[1:], old[0]], paths[0]) == (3, 4)
    assert added(new, paths[1]) == (3, 0)
    assert datasets(paths[0]) == datasets(paths[1])
    assert substrindex.open(paths[0]).info().characters == substrindex.open(paths[1]).info().characters


def test_the_status_tells_whether_the_index_changed(path, run):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        assert run("add", "-", "-i", path, input=LONG, capture_output=False, stdout=full, stderr=full).returncode == 0
    again = run("add", "-", "-i", path, input=LONG)
    assert (again.returncode, again.stdout.splitlines()[0]) == (3, "Skipped 1 document that the index has already")
    assert substrindex.open(path).count("架空丸") == 10

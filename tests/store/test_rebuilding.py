"""`build old.h5 -o new.h5` gives the index that the old one's corpus would."""

import json
import shutil
from pathlib import Path

import pytest

import substrindex
from substrindex import Document

FOLDER = Path(__file__).parents[2] / "fixtures/format-1"
DOCUMENTS = [
    Document(f"ＡＢＣ　京都 の 寺\n\n{n} ㍿ の 寺", f"title {n}", f"id{n}", {"year": 2000 + n}) for n in range(6)
]


@pytest.mark.parametrize("options", [{}, {"unit": "word", "view": "adjacent", "min_count": 3}, {"words": ["の寺"]}])
def test_documents_and_options_carry_over(options, tmp_path):
    old = substrindex.build([*DOCUMENTS, ""], tmp_path / "old.h5", **options)
    new = substrindex.build(old.path, tmp_path / "new.h5")
    assert list(new.documents()) == list(old.documents())
    assert new.build_id == old.build_id
    assert substrindex.build(old.path, tmp_path / "new.h5", min_count=4).info().options["min_count"] == 4


@pytest.mark.parametrize("name", ["characters.h5", "words.h5", "paper.h5"])
def test_format_1_is_rebuilt_beside_more_files(name, run, tmp_path):
    (tmp_path / "more.jsonl").write_text(json.dumps({"text": "one more text"}))
    done = run("build", FOLDER / name, "more.jsonl", "-o", "new.h5")
    assert done.returncode == 0, done.stderr
    old, new = substrindex.open(FOLDER / name), substrindex.open(tmp_path / "new.h5")
    assert (new.info().format_version, new.views) == (2, old.views)
    *kept, more = ((each.text, each.title, each.id) for each in new.documents())
    assert (kept, more[0]) == ([(each.text, each.title, each.id) for each in old.documents()], "one more text")


def test_neither_the_output_itself_nor_a_model_is_an_input(sample_index, tmp_path):
    path = Path(shutil.copy(sample_index.path, tmp_path))
    with pytest.raises(substrindex.StoreError, match="input"):
        substrindex.build(path, path)
    substrindex.export(path, tmp_path / "model.h5", to="model")
    with pytest.raises(substrindex.StoreError, match="is a model"):
        substrindex.build(tmp_path / "model.h5", tmp_path / "new.h5")

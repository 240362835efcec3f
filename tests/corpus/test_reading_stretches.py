"""Long documents come in stretches, and no reader's memory grows with its file."""

import json
import tracemalloc
from unittest.mock import patch

import lxml.etree  # noqa: F401 (Or the first test of HTML would measure the import.)
import pytest
from hypothesis import given
from hypothesis import strategies as st

from substrindex.corpus.documents import Document
from substrindex.corpus.readers import json_records, plain, source, web_pages
from substrindex.corpus.readers.corpus import as_documents, as_stretches, read

LINE = "猫が眠る。" * 40
ROWS = 4000


def obvious_text(saved):
    lines = [line.removeprefix("\ufeff") for line in saved.removeprefix("\ufeff").split("\n")]
    while len(lines) > 1 and not lines[-1].strip():
        lines.pop()
    return "\n".join(lines)


@given(st.text("猫a \n\ufeff", max_size=30), st.integers(1, 6))
def test_the_cuts_change_nothing(tmp_path_factory, saved, size):
    path = tmp_path_factory.getbasetemp() / "a.txt"
    path.write_text(saved, encoding="utf-8")
    paragraphs = list(read(path, documents="blank-line"))
    with patch.object(plain, "_STRETCH", size), patch.object(source, "_LONGEST_PEEK", size):
        stretches, closing = zip(*as_stretches(path), strict=True)
        assert list(as_documents([path])) == [Document(obvious_text(saved), "a.txt")]
        assert list(read(path, documents="blank-line")) == paragraphs
    assert "".join(stretch.text for stretch in stretches) == obvious_text(saved)
    assert {stretch.title for stretch in stretches} == {"a.txt"}
    assert closing == (False,) * (len(closing) - 1) + (True,)


def test_items_in_memory_come_whole():
    assert list(as_stretches(["猫", None])) == [(Document("猫"), True), (Document(""), True)]


LARGE_FILES = {
    "one line": ("a.txt", LINE * ROWS, "file"),
    "one document": ("a.txt", f"{LINE}\n" * ROWS, "file"),
    "one paragraph": ("a.txt", f"{LINE}\n" * ROWS, "blank-line"),
    "lines": ("a.txt", f"{LINE}\n" * ROWS, "line"),
    "mecab": ("a.mecab", f"{LINE}\t名詞\nEOS\n" * ROWS, "file"),
    "conllu": ("a.conllu", ("\t".join(["1", LINE, *"________"]) + "\n\n") * ROWS, "file"),
    "jsonl": ("a.jsonl", f'{{"text": "{LINE}"}}\n' * ROWS, "file"),
    "json": ("a.json", json.dumps([{"text": LINE}] * ROWS, ensure_ascii=False), "file"),
    "csv": ("a.csv", "id,text\n" + f'1,"{LINE}"\n' * ROWS, "file"),
    "tsv": ("a.tsv", "id\ttext\n" + f"1\t{LINE}\n" * ROWS, "file"),
    "html": ("a.html", f"<p>{LINE}</p>" * ROWS, "file"),
    "wikiextractor": ("wiki_00", f'<doc id="1" url="" title="猫">\n{LINE}\n</doc>\n' * ROWS, "file"),
}


@pytest.mark.parametrize("kind", LARGE_FILES)
def test_a_file_is_never_held_whole(kind, tmp_path, monkeypatch):
    name, saved, documents = LARGE_FILES[kind]
    (tmp_path / name).write_text(saved, encoding="utf-8")
    monkeypatch.setattr(plain, "_STRETCH", 10_000)
    monkeypatch.setattr(json_records, "_CHUNK", 10_000)
    monkeypatch.setattr(web_pages, "_CHUNK", 10_000)
    tracemalloc.start()
    try:
        cats = sum(stretch.text.count("猫") for stretch, _ in as_stretches(read(tmp_path / name, documents=documents)))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert cats == LINE.count("猫") * ROWS
    assert peak < len(LINE) * ROWS, "the whole text takes two bytes a character"


BLANKS = "\n" * 4_000_000


@pytest.mark.parametrize(
    ("name", "text", "length"),
    [
        pytest.param("a.txt", f"猫{BLANKS}", 1, id="last"),
        pytest.param("a.txt", f"{BLANKS}猫{BLANKS}猫", 2 * len(BLANKS) + 2, id="first and between"),
        pytest.param("a.json", f'{BLANKS}["猫",{BLANKS}"猫"]{BLANKS}', 2, id="json"),
        pytest.param("a.html", f"{BLANKS}<p>猫{BLANKS}猫", 2, id="html"),
    ],
)
def test_blank_lines_are_not_held(name, text, length, saved, monkeypatch):
    path = saved(name, text)
    monkeypatch.setattr(plain, "_STRETCH", 10_000)
    monkeypatch.setattr(json_records, "_CHUNK", 10_000)
    tracemalloc.start()
    try:
        assert sum(len(stretch.text) for stretch, _ in as_stretches(path)) == length
        assert tracemalloc.get_traced_memory()[1] < len(BLANKS)
    finally:
        tracemalloc.stop()

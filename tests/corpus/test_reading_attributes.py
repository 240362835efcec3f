"""What a document has beside its text: the fields that were asked for, and its place in its file."""

import copy
import json
import pickle
from pathlib import Path

import pandas as pd
import pytest

from substrindex.corpus.documents import Document
from substrindex.corpus.readers import json_records, plain
from substrindex.corpus.readers.corpus import as_documents, read
from substrindex.errors import InputError, OptionError

pytestmark = pytest.mark.usefixtures("in_empty_folder")

RECORDS = [{"text": "猫\nだ", "Year": 2020, "shop": "甲"}, {"text": "犬", "Year": 0, "shop": None}]
MINUTES = {
    "id": "all",
    "meetings": [
        {"title": "一", "date": "4/1", "speeches": [{"id": 1, "by": {"name": "甲"}, "Speech": "猫"}, {"Speech": "犬"}]},
        {"title": "二", "date": "4/2", "speeches": []},
        {"title": "三", "date": "4/3", "speeches": [{"Speech": "鳥", "date": "4/4"}]},
    ],
}


def attributes(*paths, attribute, **options):
    return [dict(document.attributes) for document in read(*paths, attribute=attribute, **options)]


def test_a_document_is_still_three_things():
    document = Document("猫", "題", "1", {"year": 2020}, "a.csv", row=2)
    text, title, id_ = document
    assert (text, title, id_) == document == Document("猫", "題", "1")
    for same in (pickle.loads(pickle.dumps(document)), copy.deepcopy(document), document._replace(text="犬")):
        assert (same.attributes, same.file, same.row) == ({"year": 2020}, "a.csv", 2)
    assert Document("猫").attributes == {}


def test_only_the_asked_fields_are_kept_as_the_file_has_them(saved):
    expected = [{"YEAR": 2020, "shop": "甲"}, {"YEAR": 0}]
    table = pd.DataFrame(RECORDS)
    for path in (saved("a.json", json.dumps(RECORDS)), saved("a.jsonl", table.to_json(orient="records", lines=True))):
        assert attributes(path, attribute=["YEAR", "shop", "year"]) == expected
        assert attributes(path, attribute=None) == [{}, {}]
    assert attributes(saved("a.parquet", table.to_parquet()), attribute=["YEAR", "shop"]) == expected
    corpus = read(saved("a.csv", table.to_csv(index=False)), attribute="ｙｅａｒ")
    assert [document.attributes for document in corpus] == [{"ｙｅａｒ": "2020"}, {"ｙｅａｒ": "0"}]
    assert corpus.fields_left_out == ["shop"]


def test_a_file_and_its_folder_are_attributes_unless_a_field_has_the_name(saved):
    saved("news/sports/a.txt", "猫")
    saved("news/b.csv", "text,file\n犬,own\n鳥,\n")
    assert attributes("news", attribute=["Folder", "file"]) == [
        {"Folder": "news", "file": "own"},
        {"Folder": "news"},
        {"Folder": "sports", "file": "a.txt"},
    ]


def test_a_field_that_no_record_has_is_refused(saved):
    path = saved("a.jsonl", '{"text": "猫"}\n{"text": "犬", "year": null, "user": {"age": 3}}')
    assert attributes(path, attribute=["year", "User.Age"]) == [{}, {"User.Age": 3}]
    with pytest.raises(InputError, match=r"^a.jsonl: no field 'age'; .*'year'.*'user.age', 'file'.*--attribute"):
        attributes(path, attribute="age")
    with pytest.raises(OptionError, match="--attribute"):
        read(path, attribute=[3])


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a.parquet"])
def test_records_in_a_wrapper(name, saved):
    path = saved(name, pd.DataFrame([MINUTES]).to_parquet() if name == "a.parquet" else json.dumps(MINUTES))
    with pytest.raises(InputError, match=r"the fields are 'meetings.speeches.Speech', 'id'"):
        list(read(path, text_field="speech"))
    corpus = read(path, text_field="meetings.speeches.speech", attribute=["meetings.date", "by.name"])
    assert list(corpus) == [("猫", "一", "1"), ("犬", "一", ""), ("鳥", "三", "")]
    assert [each.attributes for each in corpus] == [
        {"meetings.date": "4/1", "by.name": "甲"},
        {"meetings.date": "4/1"},
        {"meetings.date": "4/3"},
    ]


def test_a_short_name_means_the_nearest_field(saved):
    path = saved("a.json", json.dumps(MINUTES))
    found = attributes(path, attribute="date", text_field="meetings.speeches.speech")
    assert [each["date"] for each in found] == ["4/1", "4/1", "4/4"]


def test_a_wrappers_own_text_counts_once(saved):
    path = saved("a.json", '{"post": "猫", "replies": [{"body": "犬"}, {"body": "鳥"}]}')
    assert [each.text for each in read(path, text_field=["post", "replies.body"])] == ["猫", "犬", "鳥"]
    with pytest.raises(InputError, match=r"--text-field: 'replies.body'"):
        list(read(path, text_field="replies"))


def test_items_in_memory_carry_attributes(saved):
    items = [*RECORDS, Document("鳥", attributes={"YEAR": 1, "kind": "野鳥", "age": pd.NaT}), "魚"]
    items.append(saved("a.csv", "text,year\n馬,2\n"))
    found = [dict(document.attributes) for document in as_documents(items, "year", optional=["absent"])]
    assert found == [{"year": 2020}, {"year": 0}, {"year": 1, "kind": "野鳥"}, {}, {"year": "2"}]
    with pytest.raises(InputError, match="no field 'yaer'; the fields are 'text', 'Year', 'shop'"):
        list(as_documents(RECORDS, "yaer"))


WORD = "\t_" * 8


@pytest.mark.parametrize(
    ("name", "content", "options", "places"),
    [
        ("a.txt", "\n一\n\n\n二\n三", {"documents": "line"}, [(2, 0), (5, 0), (6, 0)]),
        ("a.txt", "\n" * 300 + "一\n\n\n二\n三", {"documents": "blank-line"}, [(301, 0), (304, 0)]),
        ("a.jsonl", '\n"一"\n\n{"text": "二"}', {}, [(2, 0), (4, 0)]),
        ("a.json", '[\n{"text":\n"一"},\n\n"二"]', {}, [(2, 0), (5, 0)]),
        ("a.json", '{"r": [\n{"t":\n"一"},\n\n{"t": "二"}]}', {"text_field": "r.t"}, [(2, 0), (5, 0)]),
        ("a.csv", 'sep=,\n題\n\nid,text\n1,"一\n二"\n,\n2,三', {}, [(0, 4), (0, 6)]),
        ("a.tsv", 'id\ttext\n1\t"一\n二"\n\n2\t三', {}, [(0, 2), (0, 4)]),
        ("a.mecab", "一\tx\nEOS\n二\tx\n三\tx\nEOS", {"documents": "line"}, [(1, 0), (3, 0)]),
        ("a.conllu", f"# a\n1\t一{WORD}\n\n# newdoc\n1\t二{WORD}\n2\t三{WORD}", {}, [(2, 0), (5, 0)]),
        ("wiki", '<doc id="1" url="" title="題">\n一\n</doc>\n' * 2, {}, [(1, 0), (4, 0)]),
    ],
)
def test_a_document_knows_its_line_or_row(name, content, options, places, saved, monkeypatch):
    monkeypatch.setattr(json_records, "_CHUNK", 3)
    documents = list(read(saved(f"in/{name}", content.replace("\n", "\r\n")), **options))
    assert [(each.line, each.row) for each in documents] == places
    assert {each.file for each in documents} == {str(Path("in", name))}


@pytest.mark.parametrize("documents", ["file", "line", "blank-line"])
@pytest.mark.parametrize("input_format", ["text", "aozora"])
def test_the_line_of_a_hit_in_plain_text(documents, input_format, saved, monkeypatch):
    monkeypatch.setattr(plain, "_STRETCH", 4)
    path = saved("a.txt", "\n題\n某\n\n\n一。\n\n二《に》。\n三、猫。\n")
    *_, last = read(path, documents=documents, input_format=input_format)
    assert last.line_at(last.text.index("猫")) == 9

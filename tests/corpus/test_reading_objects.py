"""What library users pass to `build`."""

import itertools

import numpy as np
import pandas as pd
import pytest

from substrindex.corpus.documents import Document
from substrindex.corpus.readers.corpus import as_documents, read
from substrindex.errors import InputError


def test_every_kind_of_item(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("鳥\n", encoding="utf-8")
    items = ["猫\n", Document("犬", "題", 7), {"Text": "魚", "id": 8.0}, ["猫", "だ"], None, float("nan"), path]
    assert list(as_documents(items)) == [
        Document("猫\n"),
        Document("犬", "題", "7"),
        Document("魚", "", "8"),
        Document("猫 だ"),
        Document(""),
        Document(""),
        Document("鳥", "a.txt"),
    ]
    assert list(as_documents(path)) == list(as_documents(read(path))) == [Document("鳥", "a.txt")]


@pytest.mark.parametrize(
    "column", [pd.Series(["猫", None]), pd.Series(["猫", None], dtype="string"), np.array(["猫", ""])]
)
def test_a_column_with_a_missing_value(column):
    assert list(as_documents(column)) == [Document("猫"), Document("")]


def test_items_are_taken_one_at_a_time():
    assert next(as_documents(itertools.repeat("猫"))) == Document("猫")


@pytest.mark.parametrize(
    ("texts", "remedy"),
    [
        ("corpus.txt", r"substrindex.read\(path\)"),
        (b"text", "decode"),
        (pd.DataFrame({"text": ["猫"]}), r'table\["text"\]'),
        ({"a": "猫"}, "values"),
        (Document("猫"), r"\[document\]"),
        ({"猫", "犬"}, "sorted"),
        (None, "list of strings"),
    ],
)
def test_what_is_no_iterable_of_documents_is_refused_at_once(texts, remedy):
    with pytest.raises(InputError, match=remedy):
        as_documents(texts)


@pytest.mark.parametrize(
    ("item", "problem"),
    [
        ("a\ud800", "lone surrogate"),
        (Document("a", "\udc80"), "lone surrogate"),
        (["a", "\ud800"], "lone surrogate"),
        ({"body": "a"}, "no field 'text'; the fields are 'body'"),
        (b"a", "bytes"),
        (12, "number"),
        ([1, 2], "list"),
    ],
)
def test_a_wrong_item_is_refused_with_its_number(item, problem):
    with pytest.raises(InputError, match=f"^document 2 .*{problem}"):
        list(as_documents(["猫", item]))

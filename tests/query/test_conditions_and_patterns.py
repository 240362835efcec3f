"""Values, conditions and patterns as people type them."""

import datetime
import re

import numpy as np
import pytest

import substrindex
from substrindex.corpus.values import DATE, NUMBER, TEXT, as_typed, kind_and_key
from substrindex.query.corpus.patterns import Piece, looks_like_pattern, parse

RECORDS = [
    {"n": "1,200", "day": "2020/1/5", "name": "Tokyo", "a=b": True},
    {"n": 3.5, "day": datetime.date(2020, 12, 31), "name": "tokyo", "tags": ["京都", "奈良"]},
    {"n": "n/a", "day": "令和3年1月1日 9:30", "name": "ＯＳＡＫＡ"},
    {"n": "007", "day": "2021-02", "name": "a|b"},
    {"n": -2},
]


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    texts = ["walk in town", "walked within reach", "2*3 is ~6", "in 11月に", "walking in 1月に"]
    records = [record | {"text": text} for record, text in zip(RECORDS, texts, strict=True)]
    path = tmp_path_factory.mktemp("typed") / "typed.h5"
    return substrindex.build(records, path, attribute=["n", "day", "name", "tags", "a=b"], view="adjacent")


@pytest.mark.parametrize(
    ("values", "kind", "key"),
    [
        ([1200, 1200.0, " １２００ ", "1,200", "1\xa0200", "¥1,200", "1200円", "1.2e+3", np.int64(1200)], NUMBER, 1200),
        (["-0.1", "−.1", np.float32(-0.1)], NUMBER, -0.1),
        (
            ["2020-01-05", "2020/1/5", "２０２０年１月５日(日)", "令和2年1月5日", "2020. 1. 5.", "2020년 1월 5일"],
            DATE,
            20200105e6,
        ),
        (
            [datetime.datetime(2020, 1, 5), datetime.date(2020, 1, 5), np.datetime64("2020-01-05", "ns")],
            DATE,
            20200105e6,
        ),
        (["2020-01-05T15:04:00.5+09:00", "2020/01/05 3:04:00 PM GMT+9", "2020年1月5日 15時4分"], DATE, 20200105150400),
        (["n/a", "-", "inf", "1/5/2020", "2020-13-01", "1,20", "1万", "9" * 20, "1e+999", "12E3", True], TEXT, 0),
    ],
)
def test_values(values, kind, key):
    assert [kind_and_key(as_typed(value)) for value in values] == [(kind, key)] * len(values)


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("n>3.5", [0, 3]),
        ("Ｎ　≧　３．５", [0, 1, 3]),
        ("n<=3.5", [1, 4]),
        ("n==7", [3]),
        ("n=1200|n/a", [0, 2]),
        ("day=2020", [0, 1]),
        ("day<=2020-12", [0, 1]),
        ("day>2021/1/1", [3]),
        ("day>=2021-02-01", [3]),
        ("day!=2020", [2, 3]),
        ("day=", [4]),
        ("name=Tokyo", [0]),
        ("name='TOKYO'", [0, 1]),
        ("name=osaka", [2]),
        ("name=a|b", [3]),
        ("name=Paris", []),
        ("tags~奈良", [1]),
        ("a=b=TRUE", [0]),
        (["n>0", "day<2021"], [0, 1]),
    ],
)
def test_conditions(index, where, expected):
    assert [each.document for each in index.documents(where=where)] == expected


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("n", "compares nothing"),
        ("m=1", "no attribute 'm'; choose from 'n', 'day'"),
        ("n>", "nothing follows >"),
        ("n>many", "'many' after > is no number"),
        ("n>1 and n<3", "repeat --where"),
        ("name=a and n=3", "repeat --where"),
        ("1<n<3", "a range takes two conditions"),
        ("name>3", "cannot be ordered"),
        ("day=2020,2021", "write A|B"),
        ("name=a|", "is empty"),
        ({"n": 1}, "give a condition"),
    ],
)
def test_a_bad_condition_is_refused_with_its_cause(index, where, cause):
    with pytest.raises(substrindex.OptionError, match=re.escape(cause)):
        index.count("in", where=where)


def test_attributes_come_back_typed(index):
    assert [index.document(n).attributes["n"] for n in range(5)] == [1200, 3.5, "n/a", "007", -2]
    assert [each.value for each in index.rates("in", "day:year")] == [2020, 2021, None]
    assert [(each.numbers, each.dates, each.texts, each.missing) for each in index.attributes()[:2]] == [
        (4, 0, 1, 0),
        (0, 4, 0, 1),
    ]


def test_full_width_marks_and_escapes():
    assert parse("＊寺｛を｜に｝〜建立　～｛a b｝") == parse("*寺{を|に}~建立　~{a b}")
    assert parse(r"\*￥{\\¥5\d") == [Piece("text", (r"*{\¥5\d",))]
    assert [looks_like_pattern(each) for each in ("＊寺", "{a|b}", "~家康", "1~3", "寺")] == [
        True,
        True,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("ab{c|d", "character 3 of the pattern, ab▶{◀c|d, is never closed"),
        ("a}", "a▶}◀, stands outside"),
        ("a|b", "a▶|◀b, stands outside"),
        ("{a|}", "ends an empty choice"),
        ("{a*}", "cannot stand inside"),
        ("a~", "has no phrase after it"),
        ("* *", "nothing to anchor"),
        ("a*" * 20, "more than 24 parts"),
        (" ", "give 1 to"),
    ],
)
def test_a_bad_pattern_is_refused_with_its_place(index, pattern, cause):
    with pytest.raises(substrindex.OptionError, match=re.escape(cause)):
        index.search(pattern)


def test_slots_in_spaced_text(index):
    assert [hit.string for hit in index.search("* in")] == ["walk in", "walking in"]
    assert [hit.slots for hit in index.search("walk*")] == [["ed"], ["ing"]]
    assert [(hit.string, hit.count, hit.anywhere) for hit in index.search("1月に")] == [("1月に", 1, 2)]
    assert [hit.string for hit in index.search(r"*\**")] == ["2*3"]
    assert index.search("ない*") == index.search("in town ない") == []


def test_part_of_a_word_under_the_word_unit(tmp_path):
    index = substrindex.build(
        ["we walk on", "we walked on", "we walked off", "we talked"], tmp_path / "w.h5", unit="word"
    )
    assert [(hit.string, hit.count, hit.slots) for hit in index.search("we walk*")] == [("we walked", 2, ["walked"])]
    assert [hit.slots for hit in index.search("*ed {on|off}")] == [["walked", "on"], ["walked", "off"]]


def test_a_phrase_like_one_takes_in_its_neighbors(sample_index):
    alike = {"徳川家康", *(each.string for each in sample_index.neighbors("徳川家康", 20))}
    hits = sample_index.search("~徳川家康は", None)
    assert {hit.slots[0] for hit in hits} == {each for each in alike if sample_index.count(each + "は")}
    assert hits == sample_index.search("~{徳川家康}は", None)
    assert [hit.string for hit in sample_index.search("~徳川家康は", similar=0)] == ["徳川家康は"]


def test_a_listed_string_has_its_usual_spelling(tmp_path):
    texts = [f"{n}は{name}です" for n, name in enumerate(["ＮＨＫ"] * 9 + ["NHK", "ガイド", "ｶﾞｲﾄﾞ"] + ["ガイド"] * 8)]
    index = substrindex.build(texts, tmp_path / "s.h5", view="adjacent")
    assert [index.lookup(each).representative for each in ("NHK", "ｶﾞｲﾄﾞ")] == ["はＮＨＫです", "はガイドです"]

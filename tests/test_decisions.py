import io

import pytest

from substrindex.corpus.readers.files import numbered
from substrindex.corpus.readers.word_lists import read_words
from substrindex.decisions import PAIRS, STRINGS, VERB_CLASSES, parse_decisions, verdicts, verdicts_of
from substrindex.errors import InputError, OptionError


def parsed(text, key=STRINGS):
    return verdicts_of(parse_decisions("review.csv", numbered(io.StringIO(text)), key), key)


@pytest.mark.parametrize(
    ("yes", "no"),
    [("○", "×"), ("〇", "✕"), ("y", "n"), (" Ｙ", "Ｎ　"), ("OK", "NG"), ("1", "0"), ("1.0", "0.0"), ("TRUE", "False"),
     ("O", "X"), ("✔️", "❌"), ("採用", "却下"), ("Yes.", "no")],
)  # fmt: skip
def test_marks_are_read_as_people_type_them(yes, no):
    assert parsed(f"string,decision\n甲,{yes}\n乙,{no}\n丙,\n丁\n") == {("甲",): True, ("乙",): False}


@pytest.mark.parametrize(
    "text",
    [
        "string;count;decision\n'=1+1;1,5;y\na,b;2;n\n",
        'Round 1,,\n\n Decision ,Word,note\ny,\'=1+1,\n,,\nn,"a,b",why\n',
        "\ufeffstring\t判定\n=1+1\ty\n\ufeff判定\tstring\nn\ta,b\n",
        ',string,decision,,\n0,=1+1,y,,\n1,"a,b",n,,a note\n',
    ],
)
def test_a_saved_spreadsheet_gives_the_same_decisions(text):
    assert parsed(text) == {("=1+1",): True, ("a,b",): False}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("string,decision\n甲,y\n乙,△\n", "line 3: the decision '△' may mean yes or no"),
        ("string,decision\n甲,\n乙,x\n", "line 3: the decision 'x' may mean"),
        ("string,decision\n甲,○\n乙,✓\n", "line 3: the decision '✓' may mean"),
        ("string,decision\n甲,y\n甲,n\n", "line 3: line 2 has the opposite decision"),
        ("string,decision\n,y\n", "line 2: a decision with no string"),
        ("string,decision\n甲,,y\n", "line 2: more cells than the header"),
        ("string,decision,decision\n甲,y,n\n", "two columns are named decision"),
        ("verb,class,decision\n甲,a,y\n", "no column is named string"),
        ("string,variant,decision\n甲,乙,y\n", "decisions on variants"),
        ("string,count\n甲,1\n", "no column is named decision"),
        ("", "it is empty"),
    ],
)
def test_what_is_unclear_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parsed(text)


def test_a_later_round_overrules_but_a_blank_does_not(tmp_path):
    (tmp_path / "1.csv").write_text("string,variant,decision\na,b,y\nc,d,y\n")
    (tmp_path / "2.csv").write_text("string,variant,decision\nb,a,n\nc,d,\n")
    assert verdicts([tmp_path / "1.csv", tmp_path / "2.csv"], PAIRS) == {("b", "a"): False, ("c", "d"): True}


def test_a_verb_may_be_decided_with_no_class():
    assert parsed("verb,class,decision\n走る,,n\n", VERB_CLASSES) == {("走る", ""): False}


def test_a_review_as_a_word_list_gives_its_accepted_rows(tmp_path):
    def words(marks, **options):
        rows = "".join(f"{word},3,{mark.strip()}\n" for word, mark in zip("甲乙丙", marks, strict=True))
        (tmp_path / "review.csv").write_text("string,count,decision\n" + rows, encoding="utf-8")
        return "".join(read_words(tmp_path / "review.csv", **options))

    assert (words("○× "), words("10 "), words("   "), words("○× ", every_row=True)) == ("甲", "甲", "甲乙丙", "甲乙丙")
    with pytest.raises(InputError, match="no row is accepted"):
        words("n  ")


def test_a_mapping_holds_truth_values():
    assert verdicts({"甲": True}, STRINGS) == {("甲",): True}
    with pytest.raises(OptionError, match="True or False"):
        verdicts({"甲": "n"}, STRINGS)

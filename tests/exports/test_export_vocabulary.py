import pytest

from substrindex import SubstrindexError
from substrindex.exports.vocabulary import as_vocabulary


def read(tmp_path, text, name="v.txt", encoding=None):
    (tmp_path / name).write_bytes(text.encode(encoding or "utf-8"))
    return as_vocabulary(tmp_path / name, encoding)[:2]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("v.txt", "江戸\t1200\nNA\t0\n"),
        ("v.txt", "\ufeff江戸\t1200\r\n\r\n\t\r\nNA\t0"),
        ("v.txt", "江戸\t1000\nNA\t0\n江戸\t200\n"),
        ("v.tsv", " 江戸 \t 1,200\t\nNA\t0.0\t\n"),
        ("v.tsv", "My words\n\nCount\tWord\n1200\t江戸\nCount\tWord\n0\tNA\n"),
        ("v.tsv", '"word"\t"count"\n"江戸"\t1.2e+03\n"NA"\t"0"\n'),
        ("v.csv", 'id;word;freq\n1;"江戸";1200\n2;NA;0\n'),
        ("v.csv", '江戸,"1,200"\nNA,0\n'),
    ],
)
def test_however_it_was_saved_it_is_the_same_vocabulary(tmp_path, name, text):
    assert read(tmp_path, text, name) == (["江戸", "NA"], [1200, 0])


def test_words_are_spelled_as_given(tmp_path):
    words = ["word", "ＡＢＣ", "ABC", '"', ",", "#", "\u3000", "New York", "a\u2028b", "007", "Windows 95"]
    assert read(tmp_path, "\n".join([*words, "ABC"])) == (words, None)


def test_an_encoding_is_taken(tmp_path):
    assert read(tmp_path, "江戸\t2\n", encoding="shift_jis") == (["江戸"], [2])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\t1\nb\t-2\n", "line 2: the count '-2'"),
        ("a\t1.000\n", "line 1: the count '1.000'"),
        ("a\t1\nb\n", "line 2: no count"),
        ("b\na\t1\n", "line 1: no count"),
        ("a\t1\t2\n", "line 1: more than two columns"),
        ("\t1\n", "line 1: the word is missing"),
        ("a 3\nb 2\nc 1\n", "line 1: 'a 3' looks like a word and its count"),
        ("   3 a\n   2 b\n   1 c\n", "line 1: '3 a' looks like a word and its count"),
        ("\n \n", "no words"),
    ],
)
def test_what_is_unclear_is_refused_with_its_line(tmp_path, text, message):
    with pytest.raises(SubstrindexError, match=f"v.txt.*{message}"):
        read(tmp_path, text)


@pytest.mark.parametrize("source", [[], ["a", ""], ["a", None], ["\ud800"], {"a": -1}, {"a": 1.5}, 3])
def test_what_is_no_word_or_count_is_refused(source):
    with pytest.raises(SubstrindexError):
        as_vocabulary(source)


@pytest.mark.parametrize(("total", "words"), [(5, ["a", "b"]), (4, ["a", "b", "合計"])])
def test_a_total_is_no_word_if_it_is_the_sum(tmp_path, total, words):
    (tmp_path / "counts.tsv").write_text(f"a\t2\nb\t3\n合計\t{total}\n", "utf-8")
    assert as_vocabulary(tmp_path / "counts.tsv").words == words


def test_counts_are_not_taken_for_words(tmp_path):
    (tmp_path / "counts.tsv").write_text("count\n2\n3\n")
    with pytest.raises(SubstrindexError, match="holds counts"):
        as_vocabulary(tmp_path / "counts.tsv")

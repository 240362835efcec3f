import pytest

from substrindex import verbs
from substrindex.errors import InputError
from substrindex.verbs.tally import BATCH_ROWS, as_batches, tally

EXPECTED = {("読む", "本-を"): 1234, ("読む", "NA-が"): 3, ("送る", "e-mail-を"): 2, ("足す", "1-を"): 1}


def cells(path, **options):
    tallied = tally(as_batches(verbs.read_table(path, **options)), 1)
    counts = tallied.counts.tocoo()
    found = zip(counts.row, counts.col, counts.data, strict=True)
    return {(tallied.verbs[verb], tallied.nouns[noun]): count for verb, noun, count in found}


@pytest.mark.parametrize(
    "text",
    [
        "verb\tcase\tnoun\tcount\n読む\tを\t本\t1234\n読む\tが\tNA\t3\n送る\tを\te-mail\t2\n足す\tを\t1\t1\n",
        "足す\tを\t1\t1\n読む\tを\t本\t1.2e+03\n読む\tが\tNA\t3\n送る\tを\te-mail\t2\n読む\tを\t本\t34\n見る\tを\t空\t0",
        "送る,e-mail-を,2\r\n読む,本-を,1234\r\n読む,ＮＡ-が,3\r\n足す,1-を,1\r\n",
        'Verb,Noun-Case,Count\n読む,本-を,"1,234"\n読む,NA-が,3.0\n送る,e-mail-を,2\n足す,1-を,1\n',
        "\ufeffMy verbs;;;\n;;;\nCOUNT; Noun ;case;VERB\n"
        "1,234; 本 ;を;読む\n\n3,0;NA;が;読む\n2;e-mail;を;送る\n1;1;を;足す\n",
        "動詞\t格\t名詞\t頻度\n読む\tを\t本\t１２３４\n読む\tが\tNA\t3\n動詞\t格\t名詞\t頻度\n送る\tを\te-mail\t2\n足す\tを\t1\t1\n",
    ],
)
def test_every_form_gives_the_same_matrix(written, text):
    assert cells(written(text)) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        "足す\tを\t1\n足す\tを\t1\n学ぶ\tを\t動詞\n返す\tを\tnull\n",
        "学ぶ\t動詞-を\n足す\t1-を\n足す\t1-を\n返す\tnull-を\n",
        "noun,verb,case\n1,足す,を\n1,足す,を\n動詞,学ぶ,を\nnull,返す,を\n",
    ],
)
def test_rows_without_counts_add_up(written, text):
    assert cells(written(text)) == {("足す", "1-を"): 2, ("学ぶ", "動詞-を"): 1, ("返す", "null-を"): 1}


@pytest.mark.parametrize("count", ["-1", "many", "", "nan", "2.5", "1.234", "1.000", "1,23", "9" * 20])
def test_an_unclear_count_is_refused_with_its_line(written, count):
    with pytest.raises(InputError, match=r"table\.tsv, line 2: the count"):
        cells(written(f"読む\tを\t本\t1\n書く\tを\t本\t{count}\n"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no rows"),
        ("読む\t本\tを\t3\n", "line 1: the columns are not clear"),
        ("verb\tcase\tcount\n読む\tを\t3\n", "line 1: no noun column"),
        ("verb\tcase\tnoun\ttimes\n読む\tを\t本\t3\n", "line 1: the column 'times' may hold the counts"),
        ("verb\tnoun\tcount\n読む\t本\t3\n", "line 2: '本' has no case"),
        ("読む\tを\t本\n読む\tを\t本\t3\n", "line 2: 4 cells where 3"),
        ("読む\tを\t本\t3\n\tを\t本\t3\n", "line 2: a verb, noun or case is missing"),
    ],
)
def test_an_unclear_table_is_refused(written, text, message):
    with pytest.raises(InputError, match=message):
        cells(written(text))


def test_the_first_bad_row_of_a_long_table_is_named(written):
    good = "読む\tを\t本\t1\n" * (BATCH_ROWS + 5)
    with pytest.raises(InputError, match=f"line {BATCH_ROWS + 6}: the count"):
        cells(written(f"{good}書く\tを\t本\tmany\n書く\tを\t\t1\n{good}"))


def test_another_encoding_is_read_only_when_named(written):
    path = written("読む\tを\t本\t3\n", encoding="cp932")
    assert cells(path, encoding="shift_jis") == {("読む", "本-を"): 3}
    with pytest.raises(InputError, match="--encoding"):
        cells(path)


@pytest.mark.parametrize(
    "row",
    [
        "読む",
        ("読む", "を"),
        ("読む", "を", None),
        ("a", "b", "c", -1),
        ("a", "b", "c", 0.5),
        ("a", "b", "c", 2**64),
        verbs.Triple("a", "b", "c", 0.5),
        verbs.Triple("", "b", "c"),
        verbs.Triple("a", "b", "c", 1, "a sentence, not a tuple"),
        ("a\ud800", "b", "c"),
    ],
)
def test_a_bad_row_in_memory_is_refused(built, row):
    with pytest.raises(InputError, match="row 2"):
        built([("読む", "を", "本"), row])


@pytest.mark.parametrize(
    "text",
    [
        "id\tverb\tlevel1\tlevel2\n1\t進む\t変化\t移動\n2\t進む\t活動\t\n3\t進む\t活動\n4\tある\t\t\n",
        "\ufeffTitle\nLevel 2;VERB;Level 1\n移動; 進む ;変化\n\n;進む;活動\n",
        "verb,class\n進む,変化 > 移動\n進む,活動\n",
    ],
)
def test_lexicon_forms(written, text):
    assert verbs.read_lexicon(written(text)) == {"進む": [("変化", "移動"), ("活動",)]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("進む\t変化\n", "line 1: expected a header"),
        ("verb\tlevel1\n", "no verb has a class"),
        ("verb\tlevel1\n\t変化\n", "line 2: a class with no verb"),
        ("verb,level1\n進む,変化,移動\n", "line 2: more cells"),
    ],
)
def test_an_unclear_lexicon_is_refused(written, text, message):
    with pytest.raises(InputError, match=message):
        verbs.read_lexicon(written(text))

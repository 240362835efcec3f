"""Each format gives the right documents, however its file was saved."""

import gzip
import json
import sys
from pathlib import Path

import pandas as pd
import pytest

from substrindex.corpus.documents import Document
from substrindex.corpus.readers import json_records
from substrindex.corpus.readers.corpus import read
from substrindex.corpus.readers.formats import FORMATS
from substrindex.errors import InputError, SubstrindexError

DOCUMENTS = [Document('猫が、"庭"で;\n眠る,', "猫", "1"), Document("", "空", "2"), Document("NA", "", "3")]
RECORDS = [
    {"ID": 1, "Title": "猫", "Text": DOCUMENTS[0].text, "year": 1905},
    {"ID": 2, "Title": "空", "Text": None, "year": None},
    {"ID": 3, "Title": None, "Text": "NA", "year": 1906},
]
JSON_LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
CSV = 'ID,Title,Text,year\n1,猫,"猫が、""庭""で;\n眠る,",1905\n2,空,,\n3,,NA,1906\n'
TSV = 'ID\tTitle\tText\tyear\n1\t猫\t"猫が、""庭""で;\n眠る,"\t1905\n2\t空\t\t\n3\t\tNA\t1906\n'

ARTICLES = [Document("R&Dは1 < 2。\n&copy=1\n次。", 'A&B "社"', "7"), Document("", "転送", "8")]
ARTICLE = 'R&amp;Dは1 &lt; 2。&lt;templatestyles src="a.css" /&gt;\n&copy=1&lt;br&gt;次。'
WIKI_DOC = (
    f'<doc id="7" url="https://example.org/wiki?curid=7" title="A&amp;B "社"">\nA&amp;B "社"\n\n{ARTICLE}\n\n</doc>\n'
    '<doc id="8" url="https://example.org/wiki?curid=8" title="転送">\n転送\n\n\n\n</doc>\n'
)
WIKI_JSON = "".join(
    json.dumps({"id": id_, "revid": "1", "url": f"https://example.org/wiki?curid={id_}", "title": title, "text": text})
    + "\n"
    for id_, title, text in [("7", 'A&amp;B "社"', ARTICLE), ("8", "転送", "")]
)

LEGEND = f"{'-' * 55}\n【テキスト中に現れる記号について】\n\n《》：ルビ\n（例）猫《ねこ》\n{'-' * 55}\n\n"
AOZORA = f"""猫の朝《あさ》
山田某

{LEGEND}［＃３字下げ］一［＃「一」は中見出し］
　白い｜子猫《こねこ》が※［＃「てへん＋劣」、第3水準1-84-77］《むし》る。
※［＃「口＋世」、U+546D、12-3］［＃「※［＃「口＋世」、U+546D］」に傍点］
※［＃「てへん＋丑」、第4水準2-12-93］※［＃「猫／犬」、13-4］そろ／＼
※［＃始め二重山括弧、1-1-52］朝※［＃終わり二重山括弧、1-1-53］［注］



底本：「某全集」某書房
入力：某
"""
WORK = Document("一\n　白い子猫が挘る。\n呭\n扭〓そろ〳〵\n《朝》［注］", "猫の朝")

MECAB = (
    "猫\t名詞,一般,*,*,*,*,猫,ネコ,ネコ\n　\t記号,空白,*,*,*,*,　,　,　\n"
    "寝\t動詞,自立,*,*,一段,連用形,寝る,ネ,ネ\nEOS\nEOS\n"
    'EOS\t名詞,固有名詞,組織,*,*,*,*\n"\t記号,一般,*,*,*,*,*\n#\t記号,一般,*,*,*,*,*\nEOS\n'
)
UNIDIC = "猫\tネコ\tネコ\t猫\t名詞-普通名詞-一般\t\t\t1\nだ\tダ\tダ\tだ\t助動詞\t助動詞-ダ\t終止形-一般\t\nEOS\n"
CABOCHA = "#! DOC\t0\n* 0 -1D 0/1 0.0\n猫\t名詞,一般,*,*,*,*,猫\nだ\t助動詞,*,*,*,*,*,だ\nEOS\n"


def conllu_words(*words):
    return "".join("\t".join([*word.split(), *"________"]) + "\n" for word in words) + "\n"


CONLLU = (
    "# newdoc id = a\n# text = I don't\n"
    + conllu_words("1 I", "2-3 don't", "2 do", "3 n't", "3.1 know", "4 #")
    + "# newpar\n"
    + conllu_words("1 猫", "2 だ")
    + "# newdoc\n"
    + conllu_words("1 犬")
)

HTML = """<!DOCTYPE html>
<html><head><meta charset="Shift_JIS"><title>猫の
  頁</title><style>p { color: red }</style><script>if (a < b) write("</p>")</script></head>
<body><!-- 注 --><h1>R&amp;D &#x732B;</h1>
<p><ruby>図書<rp>(</rp><rt>としょ</rt><rp>)</rp></ruby><b>館</b>は
   静か。<br>in   two
words<p hidden>隠す<div style="DISPLAY: none"><p>隠す</p></div>
<table><tr><td><ruby>漢<rt>かん<rb>字<rt>じ</ruby><td>1 < 2</table><pre>a
b</pre></body></html>後
"""
PAGE = Document("R&D 猫\n図書館は静か。\nin two words\n漢字\n1 < 2\na\nb\n後", "猫の頁")
SRT = """1
00:00:01,000 --> 00:00:02,000
{\\an8}<i>猫</i>が<font color="red">眠る</font>
1 < 2 & 3

2
00:00:02,000 --> 00:00:03,000

3
00:00:03,000 --> 00:00:04,000
2020
"""
VTT = """WEBVTT - 題
Language: ja

STYLE
::cue { color: red }

NOTE 注

first
00:01.000 --> 00:02.000 align:start
<v 甲><ruby>猫<rt>ねこ</rt></ruby>が<c.red>眠る</c>
1 &lt; 2 &amp; 3

00:03.000 --> 00:04.000
2020
"""
SPOKEN = "猫が眠る\n1 < 2 & 3\n2020"

SAMPLES = {
    "a.html": (HTML, [PAGE]),
    "page": (HTML, [PAGE]),
    "xhtml": ('<?xml version="1.0"?>\n' + HTML, [PAGE]),
    "a.srt": (SRT, [Document(SPOKEN, "a.srt")]),
    "srt.txt": (SRT, [Document(SPOKEN, "srt.txt")]),
    "a.vtt": (VTT, [Document(SPOKEN, "a.vtt")]),
    "vtt.txt": (VTT, [Document(SPOKEN, "vtt.txt")]),
    "korean.txt": ("책\tNNG,*,T,책,*,*,*,*\n을\tJKO,*,T,을,*,*,*,*\nEOS\n", [Document("책 을", "korean.txt")]),
    "a.jsonl": (JSON_LINES, DOCUMENTS),
    "lines.json": (JSON_LINES, DOCUMENTS),
    "lines": (JSON_LINES, DOCUMENTS),
    "a.json": (json.dumps(RECORDS, indent=2) + "\n", DOCUMENTS),
    "array.jsonl": (json.dumps(RECORDS, indent=2) + "\n", DOCUMENTS),
    "array": (json.dumps(RECORDS) + "\n", DOCUMENTS),
    "strings.json": ('["猫", null]\n', [Document("猫"), Document("")]),
    "a.csv": (CSV, DOCUMENTS),
    "a.tsv": (TSV, DOCUMENTS),
    "tabs.csv": (TSV, DOCUMENTS),
    "semicolons.csv": (TSV.replace("\t", ";"), DOCUMENTS),
    "spaced.csv": (TSV.replace("\t", ", "), DOCUMENTS),
    "titled.csv": ("Texts, of 1905\ntext length,3\n,,,\n" + CSV + ",,,\n", DOCUMENTS),
    "wiki_00": (WIKI_DOC, ARTICLES),
    "wiki_01": (WIKI_JSON, ARTICLES),
    "aozora": (AOZORA, [WORK]),
    "ipadic.txt": (MECAB, [Document('猫 寝\n\nEOS " #', "ipadic.txt")]),
    "unidic.txt": (UNIDIC, [Document("猫 だ", "unidic.txt")]),
    "a.cabocha": (CABOCHA, [Document("猫 だ", "a.cabocha")]),
    "ud": (CONLLU, [Document("I don't #\n猫 だ", "ud", "a"), Document("犬", "ud")]),
    "a.txt": ("猫 が\n\n眠る\n", [Document("猫 が\n\n眠る", "a.txt")]),
}
SAVINGS = {
    "clean": lambda text: text,
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no-last-newline": lambda text: text.rstrip("\n"),
    "last-blank-rows": lambda text: text + "\n \n",
}


pytestmark = pytest.mark.usefixtures("in_empty_folder")


def corpus_of(name, content, **options):
    Path(name).write_bytes(content.encode())
    return read(name, **{"input_format": name if name in FORMATS else None, **options})


def texts_of(name, content, **options):
    return [document.text for document in corpus_of(name, content, **options)]


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("name", SAMPLES)
def test_every_way_to_save_a_file_gives_the_same_documents(name, saving):
    content, documents = SAMPLES[name]
    assert list(corpus_of(name, SAVINGS[saving](content))) == documents


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.csv", "a.tsv", "wiki_00", "wiki_01", "ud"])
def test_files_joined_with_their_boms_headers_and_blank_rows(name):
    content, documents = SAMPLES[name]
    assert list(corpus_of(name, f"\ufeff\n{content}\n\ufeff{content}")) == documents * 2


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_cut_anywhere_is_read_or_refused_in_one_line(name):
    content, _ = SAMPLES[name]
    for end in range(0, len(content), 7):
        try:
            list(corpus_of(name, content[:end]))
        except InputError as error:
            assert str(error).startswith((f"{name}, line ", f"{name}: it is XML"))
            assert "\n" not in str(error)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "a"}\n\n{"text": "b\n', "line 3: not a line of JSON"),
        ("a.jsonl", '{"text": "a"} {"text": "b"}\n', "line 1: not a line of JSON"),
        ("a.jsonl", '{"text": "a"}\n{"text": "\\ud842"}\n', r"line 2: the lone surrogate \\ud842"),
        ("a.jsonl", '{"text": "a", "title": "\\uDFB7"}\n', "line 1: the lone surrogate"),
        ("a.jsonl", '{"body": "a", "n": 1}\n', "line 1: no field 'text'; the fields are 'body', 'n'.*--text-field"),
        ("a.jsonl", '{"text": "a"}\n{}\n', "line 2: no field 'text'"),
        ("a.jsonl", '{"text": {"ja": "a"}}\n', "line 1: the text is of type dict"),
        ("a.jsonl", '{"Text": "a", "TEXT": "b"}\n', "line 1: several fields"),
        ("a.jsonl", "12\n", "line 1: a record must be"),
        pytest.param("a.jsonl", '{"a":' * 100_000, "line 1: .*nested too deeply", id="deep"),
        ("a.json", '[\n{"text": "a"},\n{"text": "\\ud842"}]', "line 3: the lone surrogate"),
        ("a.json", '[\n{"text": "a"},\n{"text":\nb}]', "line 4: not JSON"),
        ("a.json", '[\n{"text": "a"}', "line 2: not JSON"),
        ("a.csv", "Report\nbody;n\na;1\n", "line 2: no field 'text'; the fields are 'body', 'n'"),
        ("a.csv", "a,b\n1,text\n2,c\n", "line 1: no field 'text'"),
        ("a.csv", "text,text\na,b\n", "line 1: several fields"),
        ("a.csv", "id,text\n1,a, b\n", "line 2: the header has 2 cells and this row 3"),
        ("a.tsv", "id\ttext\n1\tone line\nand the next\n", "line 3: the header has 2 cells and this row 1"),
        ("a.csv", 'id,text\n1,"a\n2,b\n', "line 2: a quoted cell"),
        ("wiki_00", WIKI_DOC.replace("</doc>\n", "", 1), "line 1: this <doc> has no </doc>"),
        ("wiki_00", WIKI_DOC + "stray\n", "line 14: expected"),
        ("a.srt", SRT.replace("03,000 -->", "03,000 ->"), "line 10: expected -->"),
        pytest.param("a.json", '[{"text":' + "\n" * 3_000_000, "line 1: .*run of blank lines", id="blank json"),
        ("a.srt", "猫", "line 1: not the start of .srt"),
        ("a.vtt", VTT + "\n迷子\n", "line 17: expected a cue"),
        pytest.param("a.html", "<b>" * 30_000, "line 1: over 20,000 tags are open", id="deep html"),
        ("mecab", "猫 が 眠る\n", "line 1: .*--input-format text"),
        ("conllu", "# a\n1\t猫\n", "line 2: .*ten columns"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(name, content, message):
    with pytest.raises(InputError, match=f"^{name}, {message}"):
        texts_of(name, content)


def test_json_values_stay_as_they_are():
    lines = '{"text": " \\ud842\\udfb7\\r\\n\\u0000\u2028\\\\ud800\\n"}\n{"text": 12}\n{"text": ["猫", "だ"]}\n'
    assert texts_of("a.jsonl", lines) == [" 𠮷\r\n\0\u2028\\ud800\n", "12", "猫 だ"]


def test_an_array_is_read_through_a_small_window(monkeypatch):
    monkeypatch.setattr(json_records, "_CHUNK", 3)
    content = json.dumps(RECORDS * 20, indent=1)
    assert list(corpus_of("a.json", content)) == DOCUMENTS * 20
    with pytest.raises(InputError, match=f"line {len(content.splitlines())}:"):
        texts_of("a.json", content[:-1] + "}")


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv"])
def test_text_fields_are_joined_and_the_rest_are_named(name):
    corpus = corpus_of(name, SAMPLES[name][0], text_field=["title", "TEXT"])
    assert list(corpus) == [Document(f"猫\n{DOCUMENTS[0].text}", "猫", "1"), Document("空", "空", "2"), DOCUMENTS[2]]
    assert (corpus.fields_indexed, corpus.fields_left_out) == (["Title", "Text"], ["ID", "year"])


def test_a_record_may_lack_a_text_field_but_not_every_record():
    lines = '{"q": "一"}\n{"a": "三", "q": "二"}\n'
    assert texts_of("a.jsonl", lines, text_field=["q", "a"]) == ["一", "二\n三"]
    assert texts_of("a.csv", "body,n\n一,1\n", text_field="body") == ["一"]
    with pytest.raises(InputError, match="no field 'answer'; the fields are 'q', 'a'"):
        texts_of("a.jsonl", lines, text_field=["q", "answer"])
    with pytest.raises(InputError, match="--input-format"):
        texts_of("table.txt", "q,a\n一,二\n", text_field="q")


def test_a_table_of_one_column_keeps_what_looks_like_a_separator():
    assert texts_of("a.csv", "text\na; b\ntext\nc; d\n") == ["a; b", "text", "c; d"]
    assert texts_of("a.tsv", "text\na, b\nc, d\n") == ["a, b", "c, d"]


@pytest.mark.parametrize(
    ("name", "frame"),
    [("a.csv", 'text\n"%s"\n'), ("a.tsv", 'text\n"%s"\n'), ("b", '{"text": "%s"}'), ("a.json", '["%s"]')],
)
def test_a_huge_value_is_read_whole(name, frame):
    text = "猫," * 1_500_000
    assert texts_of(name, frame % text) == [text]


@pytest.mark.parametrize("line", ["[1] 注", "{猫}", "# text mining", "<doc>", "猫\t名詞", "猫\ta,b,c,d,e,f,g", "1\t猫"])
def test_prose_is_not_taken_for_another_format(line):
    assert texts_of("a.txt", f"{line}\n続き") == [f"{line}\n続き"]


def test_the_named_format_wins():
    assert texts_of("a.jsonl", '{"text": "a"}', input_format="text") == ['{"text": "a"}']
    assert list(corpus_of("a.txt", CSV, input_format="csv")) == DOCUMENTS


def test_aozora_with_no_legend_or_no_header():
    assert list(corpus_of("aozora", AOZORA.replace(LEGEND, ""))) == [WORK]
    assert texts_of("aozora", "猫《ねこ》だ。\n\n朝だ。\n［＃本文終わり］\n翻訳の底本：某\n") == ["猫だ。\n\n朝だ。"]


def test_tagged_text_is_spaced_and_can_be_split():
    corpus = corpus_of("a.txt", MECAB, documents="line")
    assert [document.text for document in corpus] == ["猫 寝", 'EOS " #']
    assert corpus.spaced
    assert texts_of("a.conllu", CONLLU, documents="blank-line") == ["I don't #", "猫 だ", "犬"]
    corpus = corpus_of("a.txt", "猫 寝")
    assert list(corpus) and not corpus.spaced


def test_parquet():
    pyarrow, parquet = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
    parquet.write_table(pyarrow.Table.from_pylist(RECORDS), "a.parquet", row_group_size=2)
    corpus = read("a.parquet")
    assert list(corpus) == DOCUMENTS
    assert (corpus.fields_indexed, corpus.fields_left_out) == (["Text"], ["ID", "Title", "year"])
    with pytest.raises(InputError, match="the fields are 'ID', 'Title', 'Text', 'year'"):
        list(read("a.parquet", text_field="body"))
    Path("cut.parquet").write_bytes(Path("a.parquet").read_bytes()[:-20])
    with pytest.raises(InputError, match=r"^cut.parquet.*damaged"):
        list(read("cut.parquet"))


def test_parquet_without_its_extra_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(SubstrindexError, match=r"parquet extra; run: .*python.* -m pip install 'pyarrow>=\d+'$"):
        texts_of("a.parquet", "")


def test_parquet_as_pandas_and_spark_save_it(saved):
    table = pd.DataFrame({"text": ["猫", "犬"], "year": [1905, 1906]})
    table.to_parquet("df.parquet.gzip", compression="gzip")
    table.to_parquet("parts", partition_cols=["year"])
    saved("parts/_metadata", b"PAR1")
    saved("parts/_common_metadata", b"PAR1")
    for path in ("df.parquet.gzip", "parts", saved("a.parquet.gz", gzip.compress(table.to_parquet()))):
        found = [(each.text, int(each.attributes["year"])) for each in read(path, attribute="year")]
        assert found == [("猫", 1905), ("犬", 1906)]


@pytest.mark.parametrize(("name", "lines"), [("a.html", [4, 5, 8, 8, 8, 9]), ("a.srt", [3, 11]), ("a.vtt", [11, 15])])
def test_a_paragraph_or_cue_can_be_a_document(name, lines):
    content, [whole] = SAMPLES[name]
    parts = list(corpus_of(name, content, documents="blank-line"))
    assert "\n".join(part.text for part in parts) == whole.text
    assert [part.line for part in parts] == lines


def test_scrolling_captions_give_each_line_once():
    cues = [" \n猫<00:00:01.500><c>が</c>", "猫が\n ", "猫が\n眠<00:00:01.500><c>る</c>", "眠る\n "]
    content = "WEBVTT\n\n" + "".join(f"00:00:01.000 --> 00:00:02.000\n{cue}\n\n" for cue in cues)
    assert texts_of("a.vtt", content) == ["猫が\n眠る"]


def test_a_twitter_archive():
    content = 'window.YTD.tweets.part0 = [\n{"tweet": {"id": "7", "full_text": "猫 &amp; 犬"}}]'
    with pytest.raises(InputError, match=r"'tweet.full_text'"):
        texts_of("tweets.js", content)
    assert list(corpus_of("tweets.js", content, text_field="tweet.full_text")) == [("猫 & 犬", "", "7")]


def test_accents_quotes_and_spaces_in_words():
    accented = "〔e'te'〕と〔C,a qu'il l'oe&uvre Mu:ller〕と〔注〕。"
    assert texts_of("aozora", accented) == ["étéとÇa qu'il l'œuvre Müllerと〔注〕。"]
    article = '<doc id="1" url="u" title="&quot;猫&quot;">\n"猫"\n\n本文\n</doc>'
    assert list(corpus_of("wiki_00", article)) == [("本文", '"猫"', "1")]
    assert texts_of("a.conllu", "\t".join(["1", "Hà Nội", *"________"])) == ["Hà_Nội"]

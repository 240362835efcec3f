"""What users bring, from the files to the answers."""

import bz2
import gzip
import io
import json
import lzma
import sys
from pathlib import Path

import pandas as pd
import pytest
from texts import ENGLISH, JAPANESE, assert_refused, datasets, records

import substrindex
from substrindex import Document, InputError, LimitError, OptionError, StoreError
from substrindex.builder import resources
from substrindex.corpus import text as encoding

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

LINES = [text.replace("\n", "") for text in JAPANESE]
PLAIN = "\n".join(LINES)
ROWS = [{"id": f"d{number}", "title": f"題{number}", "Text": text} for number, text in enumerate(LINES)]
JSON_LINES = "".join(json.dumps(row) + "\n" for row in ROWS)
TABLE = pd.DataFrame(ROWS)
TABLE.to_excel(WORKBOOK := io.BytesIO())
BY_LINE = {"documents": "line"}
SAME_CORPUS = {
    "a.txt": (PLAIN, BY_LINE),
    "blank-lines.txt": ("\n\n".join(LINES), {"documents": "blank-line"}),
    "a.txt.gz": (gzip.compress(PLAIN.encode()), BY_LINE),
    "a.txt.bz2": (bz2.compress(PLAIN.encode()), BY_LINE),
    "a.jsonl.xz": (lzma.compress(JSON_LINES.encode()), {}),
    "a.jsonl.zst": (zstd.compress(JSON_LINES.encode()), {}),
    "a.json": (json.dumps(ROWS), {}),
    "a.csv": (TABLE.to_csv(index=False), {}),
    "a.tsv": (TABLE.to_csv(index=False, sep="\t"), {}),
    "a.parquet": (TABLE.to_parquet(), {}),
    "a.xlsx": (WORKBOOK.getvalue(), {}),
    "a.html": ("<!DOCTYPE html>" + "".join(f"<p>{line}</p>" for line in LINES), BY_LINE),
    "a.vtt": ("WEBVTT\n" + "".join(f"\n00:01.000 --> 00:02.000\n{line}\n" for line in LINES), BY_LINE),
    "wrapped.json": (json.dumps({"records": ROWS}), {"text_field": "records.text"}),
    "field.jsonl": (JSON_LINES.replace("Text", "body"), {"text_field": "body"}),
    "wiki_00": ("".join(f'<doc id="{r["id"]}" url="u" title="題">\n{r["Text"]}\n</doc>\n' for r in ROWS), {}),
    "wiki_01": (JSON_LINES.replace("Text", "text"), {}),
    "windows.txt": ("\ufeff" + "\r\n".join(LINES) + "\r\n", BY_LINE),
    "mac.txt": ("\r".join(LINES), BY_LINE),
    "sheet.csv": ("\ufeff武将の一覧;;\r\n\r\n" + TABLE.to_csv(index=False, sep=";", lineterminator="\r\n\r\n"), {}),
    **{f"{name}.txt": (PLAIN.encode(name), BY_LINE | {"encoding": name}) for name in ("shift_jis", "euc-jp", "utf-16")},
}


@pytest.fixture
def build(tmp_path):
    return lambda texts, **options: substrindex.build(texts, tmp_path / "substrindex.h5", **options)


@pytest.fixture
def write(tmp_path):
    def to_file(name, content):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return to_file


def unlabelled(index):
    return {name: data for name, data in datasets(index.path).items() if not name.startswith(("documents/", "places/"))}


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return unlabelled(substrindex.build(LINES, tmp_path_factory.mktemp("clean") / "clean.h5"))


@pytest.mark.parametrize("name", SAME_CORPUS)
def test_every_form_of_a_corpus_gives_the_same_index(name, clean, build, write):
    content, options = SAME_CORPUS[name]
    assert unlabelled(build(write(name, content), **options)) == clean


def test_a_folder_is_read_in_order_without_its_litter_or_the_index(clean, build, write, tmp_path):
    for number in (2, 0, 3, 1):
        write(f"{number}.txt", LINES[number])
    write(".DS_Store", b"\0\0\0\1Bud1\xff")
    write(".git/config", "[core]")
    assert [unlabelled(build(tmp_path)) == clean for _ in range(2)] == [True, True]


def test_the_command_reads_stdin_and_names_the_fields(clean, run, tmp_path):
    (summary,) = records(run("build", "-", "--json", input=JSON_LINES.replace("{", '{"year": 1600, ')))
    assert (summary["documents"], summary["characters"]) == (4, len("".join(LINES)))
    assert [field.lower() for field in summary["fields_indexed"]] == ["text"]
    assert "year" in summary["fields_left_out"]
    assert unlabelled(substrindex.open(tmp_path / "substrindex.h5")) == clean
    assert [(each["id"], each["title"]) for each in records(run("concordance", "湖", "--json"))] == [("d2", "題2")]


def test_the_command_passes_on_its_options(run, write, build):
    corpus = write("words.txt", "\n".join(ENGLISH).upper().encode("utf-16"))
    options = {"unit": "word", "normalize": "nfkc-casefold", "encoding": "utf-16", "documents": "line", "seed": 3}
    options |= {"clusters": 4, "rank": 5, "min_count": 2, "min_length": 2, "max_length": 6, "view": "sentence"}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    (summary,) = records(run("build", corpus, "-o", "cli.h5", "--json", "--dedupe", "--paper", *flags))
    assert summary["views"] == {"sentence": {"rank": 5, "clusters": 4}}
    assert summary["build_id"] == build(corpus, dedupe=True, paper=True, **options).build_id


def test_aozora_markup_stays_out(build, write):
    rule = "-" * 55
    body = "｜吾輩《わがはい》は猫である。［＃「猫」に傍点］\n吾輩は眠い。\n"
    text = f"題名\n作者\n\n{rule}\n【テキスト中に現れる記号について】\n《》：ルビ\n{rule}\n\n{body}\n\n底本：「全集」\n"
    index = build(write("neko.txt", text.encode("shift_jis")), input_format="aozora", encoding="shift_jis")
    assert index.count("吾輩は") == 2
    assert not index.counts(["わがはい", "傍点", "ルビ", "底本", "作者", "《", "｜"]).any()


SENTENCES = [["猫", "が", "鳴く"], ["犬", "が", "鳴く"], ["猫", "が", "寝る"]]
TAGGED = {
    "a.mecab": "".join("".join(f"{w}\t名詞,一般,*,*,*,*,{w}\n" for w in words) + "EOS\n" for words in SENTENCES),
    "a.conllu": "".join(
        "".join(f"{n}\t{w}\t{w}\tNOUN\t_\t_\t0\troot\t_\t_\n" for n, w in enumerate(words, 1)) + "\n"
        for words in SENTENCES
    ),
    "a.txt": "\n".join(map(" ".join, SENTENCES)),
}


@pytest.mark.parametrize("name", TAGGED)
def test_tagged_text_gives_its_surface_words(name, build, write):
    index = build(write(name, TAGGED[name]), unit="word")
    assert index.counts(["猫 が", "が  鳴く", "が", "猫が", "鳴", "EOS", "NOUN", "鳴く 犬"]).tolist() == [
        2,
        2,
        3,
        *[0] * 5,
    ]


def test_a_plain_file_is_one_document(build, write):
    index = build(write("big.txt", PLAIN))
    assert (index.info().documents, index.count("。\n豊臣")) == (1, 1)
    assert index.query("家康", raw=True).neighbors


def test_widths_and_compositions_match_in_corpus_and_query(build):
    index = build(["ＡＢＣ１２３のｶﾞｲﾄﾞか\u3099", "ABC123のガイドが"])
    assert index.counts(["ABC123", "ＡＢＣ１２３", "ガイド", "ｶﾞｲﾄﾞ", "が", "か\u3099", "か", "abc"]).tolist() == [
        2
    ] * 6 + [0, 0]
    assert build(["ＡＢＣ", "abc", "Straße"], normalize="nfkc-casefold").counts(["Abc", "SS"]).tolist() == [2, 1]
    assert build(["ＡＢＣ", "ABC", "ABC"], normalize="none").counts(["ABC", "ＡＢＣ"]).tolist() == [2, 1]


def test_offsets_index_the_callers_string(build):
    text = "㍿…(￣ー￣)徳川家康は㍿"
    phrases = build([*JAPANESE, text]).annotate(text)
    assert all(text[each.start : each.end] == each.string for each in phrases)
    assert text.index("徳") in [each.start for each in phrases]


@pytest.mark.parametrize("odd", ["𠮷野家", "👩\u200d👩\u200d👧", "葛\U000e0100", "❤\ufe0f", "\0", "\uffff", "\u2028"])
def test_odd_symbols_are_ordinary(odd, build, write):
    lines = "".join(json.dumps({"text": f"{a}{odd}{b}"}, ensure_ascii=False) + "\n" for a, b in ["ab", "cd", "ef"])
    index = build(write("odd.jsonl", lines))
    found = index.lookup(odd)
    assert (found.count, found.origin, found.representative, index.count(f"c{odd}d")) == (3, "stored", odd, 1)


def test_null_and_empty_documents_keep_their_places(build, write):
    rows = [
        {"id": "a", "text": None},
        {"id": "b", "text": "猫と猫"},
        {"id": "c", "text": ""},
        {"id": "d", "text": "猫"},
    ]
    index = build(write("a.jsonl", "\n".join(map(json.dumps, rows))))
    assert index.info().documents == 4
    assert [(each.document, each.id) for each in index.concordance("猫")] == [(1, "b"), (1, "b"), (3, "d")]


def test_a_catalogue_counts_its_repeats_unless_deduplicated(build):
    titles = [f"{colour}い{thing}" for colour in "赤青白黒" for thing in ("傘", "靴", "帽子")] * 50 + [
        "赤い傘ﾞ",
        "赤い傘\u3099",
    ]
    assert build(titles).counts(["赤い", "帽子", "傘赤"]).tolist() == [152, 200, 0]
    assert build(titles, dedupe=True).counts(["赤い", "帽子"]).tolist() == [4, 4]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("unit", ["char", "word"])
@pytest.mark.parametrize("paper", [False, True])
@pytest.mark.parametrize(
    "texts", [["あ あ"], ["あ " * 3000], ["あ"] * 300, ["あ 。 " * 500], ["あ い"] * 2], ids=range(5)
)
def test_the_defaults_shrink_to_a_corpus_with_few_groups(texts, paper, unit, build):
    views = ["adjacent", "sentence", "document"] + ["blend"] * (not paper)
    index = build(texts, view=views, unit=unit, paper=paper, min_count=2, min_length=1)
    for view, sizes in index.info().views.items():
        answer = index.query("あ", view=view)
        assert (answer.count, answer.origin) == ("".join(texts).count("あ"), "stored")
        assert answer.cluster < sizes["clusters"] <= index.info().groups
        assert (index.vectors(["あ", "あ Z"], view=view) ** 2).sum(axis=1) == pytest.approx(1, abs=1e-5)


REFUSED = [
    ("a.txt", "", {}, "a.txt.*no text"),
    ("a.txt", " \n\u3000\n \n", {}, "a.txt.*no text"),
    ("a.txt", "abcdef", {}, "nothing occurs twice"),
    ("a.txt", PLAIN.encode("shift_jis"), {}, "a.txt.*--encoding"),
    ("a.txt", PLAIN.encode("euc-jp"), {}, "a.txt.*--encoding"),
    ("a.txt", PLAIN.encode("utf-16"), {}, "a.txt.*--encoding"),
    ("a.jsonl", '{"body": "aa"}', {}, "a.jsonl.*body"),
    ("a.jsonl", '{"text": "aa"}\n{"text": "\\ud800"}', {}, "a.jsonl.*line 2"),
    ("a.jsonl", '{"text": "aa"}\n{"text": ', {}, "a.jsonl.*line 2"),
    ("a.mecab", TAGGED["a.mecab"], {}, "--unit word"),
    ("a.txt", PLAIN, {"clusters": 5000}, "--clusters 5000"),
    ("a.txt", PLAIN, {"rank": 1000}, "--rank 1000"),
    ("a.txt", PLAIN, {"view": "document", "rank": 2}, "--rank 2"),
    ("a.txt", PLAIN, {"view": "document", "paper": True, "min_count": 2, "clusters": 2}, "--clusters 2"),
]


@pytest.mark.parametrize(("name", "content", "options", "message"), REFUSED, ids=[case[3] for case in REFUSED])
def test_a_refusal_names_the_cause_and_keeps_the_old_index(name, content, options, message, build, write, tmp_path):
    before = build(LINES).path.read_bytes()
    with pytest.raises((InputError, OptionError), match=message):
        build(write(name, content), **options)
    assert (tmp_path / "substrindex.h5").read_bytes() == before
    assert {path.name for path in tmp_path.iterdir()} == {name, "substrindex.h5"}


BAD_OPTIONS = [
    *[{"clusters": value} for value in (0, 2.5, "3", True)],
    *[{"view": value} for value in ("topic", 3, [["blend"]])],
    {"max_length": None},
    {"seed": None},
    {"seed": -1},
    {"min_count": 1},
    {"unit": "byte"},
    {"paper": "no"},
    {"paper": True, "view": "blend"},
    {"cluster": 3},
]


@pytest.mark.parametrize("options", BAD_OPTIONS, ids=str)
def test_an_impossible_option_is_refused(options, build):
    with pytest.raises(OptionError, match=list(options)[-1].replace("_", "-")):
        build(LINES * 5, **options)


def test_a_lone_surrogate_in_a_document_or_its_labels_is_refused(build):
    for document in ("a\ud800", Document("a\ud800"), Document("a", "\udc80"), {"text": "a", "id": "\udc80"}):
        with pytest.raises(InputError, match="document 2"):
            build(["aa", document])


def test_a_build_that_cannot_fit_is_refused_with_the_estimate(build, monkeypatch, tmp_path):
    texts, usage = ["猫と犬" * 400_000], resources.shutil.disk_usage(tmp_path)
    for target, name, value, message in [
        (resources.shutil, "disk_usage", lambda _: usage._replace(free=10**6), r"\d MB, and 1.0 MB is free"),
        (encoding, "MAX_SYMBOLS", 1000, "limit of 1,000 symbols"),
    ]:
        with monkeypatch.context() as patch:
            patch.setattr(target, name, value)
            with pytest.raises(LimitError, match=message):
                build(texts)
    assert not list(tmp_path.iterdir())


def test_long_queries_are_answered_up_to_the_limit(build):
    long = "".join(LINES) * 2500
    index = build([long, "猫"])
    assert index.counts([long, long[:-1] + "猫", long[: len(long) // 2]]).tolist() == [1, 0, 1251]
    assert [index.query(string).origin for string in (long, long * 3, "Ж" * 10**6)] == [
        "projected",
        "composed",
        "unknown",
    ]
    with pytest.raises(LimitError, match="10,000,000"):
        index.count("a" * 10_000_001)


def test_the_output_never_replaces_an_input_or_a_foreign_file(write, run, build):
    corpus, notes = write("a.txt", PLAIN), write("notes.h5", "my notes")
    for target, message in [(corpus, "also an input"), (notes, "no substrindex index"), (corpus / "x", "folder")]:
        with pytest.raises(StoreError, match=message):
            substrindex.build(corpus, target)
    assert (corpus.read_text("utf-8"), notes.read_text()) == (PLAIN, "my notes")
    own = build(LINES)
    assert_refused(run("build"), "substrindex.h5", "-o")
    assert substrindex.open(own.path).build_id == own.build_id


def test_the_command_refuses_in_one_line(run, write):
    write("empty.txt", "")
    assert_refused(run("build", "missing.txt"), "missing.txt")
    assert_refused(run("build", "empty.txt"), "empty.txt", "no text")
    assert_refused(run("build", write("old.txt", PLAIN.encode("shift_jis"))), "old.txt", "--encoding")
    assert_refused(run("query", "猫"), "substrindex.h5", "substrindex build")
    assert_refused(run("info", "-i", Path("old.txt")), "old.txt", "not an index")


@pytest.mark.parametrize(
    ("text", "cause"), [(PLAIN, "no spaces"), ("猫/名詞 が/助詞 眠る/動詞\n" * 9, "tagger")], ids=["unspaced", "tagged"]
)
def test_unit_word_refuses_what_is_not_spaced_words(text, cause, build, write):
    with pytest.raises(InputError, match=f"a.txt: .*{cause}"):
        build(write("a.txt", text), unit="word")

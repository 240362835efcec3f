"""Lists and dictionaries give their words, and text that is not spaced words is known for it."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

from substrindex.corpus.readers.spacing import why_not_words
from substrindex.corpus.readers.word_lists import has_columns, read_words, words_report
from substrindex.errors import InputError

WORDS = ["図書館", "市民プール", "公園"]


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.tsv", "user.dic"])
@pytest.mark.parametrize(
    ("header", "line"),
    [
        ("", "{}"),
        ("# 施設\n", '"{}"'),
        ("", "{} 5 n"),
        ("", "{} nz"),
        ("", "{}\u30001200"),
        ("", "     12 {}"),
        ("word count\n", "{} 5"),
        ("", "{};5"),
        ("", "{}\t5"),
        ("", "{},,,100,名詞,一般,*,*,*,*,*,*,*"),
        ("", "よみ\t{}\t名詞"),
        ("", "7,{}"),
        ("一覧\n\nID;単語;品詞\n", "1;{};名詞"),
        ("一覧\n\n", "{}\t5"),
        ("施設,件数\n", "{},5"),
        (",term\n", "0,{}"),
        ('"word"\t"n"\n', '"1"\t"{}"\t5'),
    ],
)
def test_a_list_gives_its_words_under_any_name(name, header, line, saved):
    content = header + "".join(line.format(word) + "\n" for word in WORDS)
    assert read_words(saved(name, "\ufeff" + content.replace("\n", "\r\n"))) == WORDS


@pytest.mark.parametrize("separator", [" ", ";", ", ", "、"])
def test_words_in_one_line(separator, saved):
    assert read_words(saved("a.txt", separator.join(WORDS))) == WORDS


@pytest.mark.parametrize(
    "words",
    [
        ["New York", "ice cream", "Windows 10", "word", "#猫"],
        ["徳川 家康", "東京 都"],
        ["1,000円", "2,000円", "Tom, Dick"],
        ["2020", "1999"],
        ["Windows 10"],
    ],
)
def test_spaces_commas_and_numbers_may_belong_to_words(words, saved):
    assert read_words(saved("a.txt", "\n".join(words))) == words


def test_a_dictionary_whose_columns_are_optional(saved):
    assert read_words(saved("a.txt", "云计算 5\n李小福 2 nr\n台中\n凱特琳 nz\nEdu Trust认证 2000\n")) == [
        *("云计算", "李小福", "台中", "凱特琳", "Edu Trust认证")
    ]


def test_a_total_is_a_word_unless_it_adds_up(saved):
    assert read_words(saved("a.csv", "猫,2\n犬,3\n合計,5")) == ["猫", "犬"]
    assert read_words(saved("a.csv", "猫,2\n犬,3\n合計,1")) == ["猫", "犬", "合計"]


def test_a_dictionarys_lines_are_known():
    assert has_columns(["図書館 5 n"]) and has_columns(["図書館,,,100,名詞,一般"])
    assert not has_columns(["図書館\t5"]) and not has_columns(["give up", "a b"])


def test_a_workbook_or_json(saved):
    table = pd.DataFrame({"string": WORDS})
    table.to_excel("a.xlsx")
    table.to_json("a.jsonl", orient="records", lines=True)
    table["string"].to_json("a.json", orient="values", indent=1)
    assert read_words("a.xlsx") == read_words("a.jsonl") == read_words("a.json") == WORDS
    with pytest.raises(InputError, match="expected JSON strings"):
        read_words(saved("b.json", "[1]"))


def test_the_report_counts_the_words_and_those_in_the_corpus(saved):
    assert (
        words_report("a.txt", WORDS, "公園の図書館".count) == "a.txt: read 3 words, such as '図書館'; 2 in the corpus"
    )
    with pytest.raises(InputError, match="no words"):
        read_words(saved("a.txt", "\n \n"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("猫 が 庭 で 眠る 。 名詞 と は 物 の 名 で ある 。", None),
        ("猫が 庭で 眠る。 子犬が 公園を 走る。", None),
        ("the cat and/or dog is IN the garden , see a/b", None),
        ("고양이가 정원에서 잔다.", None),
        ("猫が庭で眠る。 犬が走る。", "no spaces"),
        ("米饭很香,送得也快", "no spaces"),
        ("แมวนอนหลับอยู่ในสวนหลังบ้าน วันนี้", "no spaces"),
        ("猫/名詞 が/助詞 眠る/動詞", "tagger"),
        ("猫 ねこ 猫 名詞 6 普通名詞 1 * 0 * 0 NIL が が が 助詞 9 格助詞 1 * 0 * 0 NIL EOS", "tagger"),
        ("我/r 爱/v 北京/ns", "tagger"),
        ("the_DT cat_NN sleeps_VBZ", "tagger"),
        ("고양이/NNG 가/JKS", "tagger"),
    ],
)
def test_text_that_is_not_spaced_words(text, cause):
    counts = Counter(text.split() * 10)
    problem = why_not_words(["", *counts], np.array([1, *counts.values()]))
    assert cause in problem if cause else problem is None


def test_readings_after_kana_words_and_a_line_of_english_words(saved):
    assert read_words(saved("a.txt", "する\tスル\t動詞\nある\tアル\t動詞")) == ["する", "ある"]
    assert read_words(saved("a.txt", "a an the of to in")) == ["a", "an", "the", "of", "to", "in"]

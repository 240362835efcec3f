import random
from itertools import accumulate

import numpy as np
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st
from stages import MODES, running

import substrindex
from substrindex.corpus.readers.sample import sample_files
from substrindex.words.sequence import RANK_STRIDE

PIECES = [
    *[
        "徳川家康",
        "は",
        "サーバー",
        "ｻｰﾊﾞｰ",
        "ABC",
        "Ｘ",
        " ",
        "　",
        "\n",
        "\r\n",
        "。",
        "2.5",
        "ー",
        "した",
        "城" * 30,
        "㍿",
        "…",
    ],
    *[
        "👨‍👩‍👧",
        "👍🏽",
        "🇯🇵",
        "🇹🇭",
        "葛\U000e0100",
        "か\u3099",
        "e\u0301",
        "1\ufe0f\u20e3",
        "เกาะ",
        "น้ำ",
        "क्षि",
        "영화",
        "\0",
    ],
]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def frames(names, size=400):
    pick = random.Random(1).choice
    shapes = [
        "最近{}を調べたが{}より面白い。",
        "記事には{}と{}の話が載った。",
        "{}の資料が少ない。",
        "彼は{}で有名になった。",
    ]
    return [pick(shapes).format(pick(names), pick(names)) for _ in range(size)]


@given(texts)
def test_words_are_the_texts_own_characters_in_whole_grapheme_clusters(sample_index, text):
    words = sample_index.segment(text)
    assert "".join(words) == "".join(text.split())
    clusters = [cluster for part in text.split() for cluster in regex.findall(r"\X", part)]
    assert set(accumulate(map(len, words))) <= set(accumulate(map(len, clusters)))


@given(st.lists(texts, max_size=5))
def test_many_texts_split_as_each_would_alone(sample_index, listed):
    assert list(sample_index.segment_many(listed)) == list(map(sample_index.segment, listed))


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    "spaced",
    [
        "徳川家康 は 江戸 に",
        "it's 2.5kg , max_length .",
        "「 Kannon-do 」 1,000 円",
        "1688 - 1697",
        "영화 ㅠㅠ !",
        "🇯🇵 🇹🇭",
    ],
)
def test_splits(sample_index, spaced, mode):
    with running(mode):
        assert sample_index.segment(regex.sub(r"(?<!it's|,) ", "", spaced)) == spaced.split()


def test_a_run_of_any_length_is_split(sample_index):
    words = sample_index.segment("江戸の将軍" * 3000)
    assert words.count("将軍") > 2990


def test_the_stored_words_are_those_of_segment(sample_index):
    text = sample_index.stored_view().text
    (numbers, bases, ranks), examples = text.words.sequence, text.words.examples
    spelled = [text.decode(start, start + length) for start, length in examples.tolist()]
    assert len(set(spelled[2:])) == len(spelled) - 2
    assert np.array_equal(np.bincount(numbers), text.words.counts)
    assert (np.diff(text.words.counts[2:]) <= 0).all()
    for start, end in zip(text.documents[:20], text.documents[1:], strict=False):
        first, last = (bases[at // RANK_STRIDE] + ranks[at] for at in (start, end - 1))
        stored = " ".join(spelled[number] for number in numbers[first:last])
        assert stored.split() == sample_index.segment(text.decode(start, end - 1))


def test_the_order_of_the_documents_has_no_say(sample_index, tmp_path):
    documents = list(substrindex.read(*sample_files()))
    random.Random(0).shuffle(documents)
    shuffled = substrindex.build(documents, tmp_path / "shuffled.h5", view="adjacent")
    listed = [document.text for document in documents]
    assert list(shuffled.segment_many(listed)) == list(sample_index.segment_many(listed))


def test_names_keep_their_symbols(tmp_path):
    names = ["C++", "C#", ".NET", "Node.js", "max_length", "U.S.", "モーニング娘。", "Java", "落語"]
    index = substrindex.build(frames(names), tmp_path / "names.h5")
    for name in names:
        assert name in index.segment(f"私は{name}を知らない。")
    assert index.segment("資料が少ない。")[-1] == "。"


def test_the_users_words_are_never_cut_even_after_an_addition(tmp_path):
    given_words = ["の資料", "調べたが", "ｎｅｗ", "未知の語"]
    index = substrindex.build(frames(["落語", "歌舞伎", "new", "renewal"]), tmp_path / "own.h5", words=given_words)
    for each in (index, substrindex.add(["未知の語を調べたが、何もない。"], index.path)):
        words = each.segment("未知の語の資料を調べたがnewとrenewal")
        assert words == ["未知の語", "の資料", "を", "調べたが", "new", "と", "renewal"]


def test_a_word_index_splits_at_spaces(tmp_path):
    index = substrindex.build(["a bc d\na bc e"] * 3, tmp_path / "words.h5", unit="word")
    assert index.segment(" bc  ad\ne") == ["bc", "ad", "e"]


def test_the_command_gives_a_line_for_each_line(sample_index, run):
    lines = ["徳川家康は江戸に幕府を開いた。", "", "  ", "火星 と\t木星"]
    result = run("segment", "-i", sample_index.path, input="\n".join(lines))
    assert result.stdout.split("\n") == [*(" ".join(sample_index.segment(line)) for line in lines), ""]


@pytest.mark.parametrize(
    ("string", "is_stored"),
    [
        ("John F. Kennedy", True),
        ("spoke. We", False),
        ("ほしい．先週", False),
        ("か？次", False),
        ("है।वह", False),
        ("نعم؟لا", False),
    ],
)
def test_where_sentences_end(tmp_path, string, is_stored):
    index = substrindex.build(
        [f"{number} {string} {number}" for number in range(9)], tmp_path / "ends.h5", view="adjacent"
    )
    assert (index.lookup(string).origin == "stored") == is_stored
    assert index.count(string) == 9


def test_a_rare_string_that_ends_in_an_initial_extends_to_the_end_of_its_sentence(tmp_path):
    texts = ["John F. Kennedy spoke. We left.", *(f"{number} of us heard {number}" for number in range(9))]
    index = substrindex.build(texts, tmp_path / "initial.h5", view="adjacent")
    assert {index.lookup(each).representative for each in ("John", "John F.")} == {"John F. Kennedy spoke."}

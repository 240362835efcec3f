import csv

import pytest

import substrindex
from substrindex.errors import InputError, OptionError
from substrindex.exports.user_dictionary import user_dictionary
from substrindex.query.dictionaries.parts_of_speech import PERSONS, Tagger
from substrindex.query.dictionaries.readings import reading_of
from substrindex.query.dictionaries.tokenizers import open_tokenizer

AWKWARD = [
    "ぽこぺん堂",
    "東京特許許可局",
    "山田太郎",
    "ＮＨＫ特集",
    "iPhone15Pro",
    "Neo York",
    "甲,乙",
    '"丙"印',
    "C#入門",
    "𠮷田屋",
]


def cut(tokenizer, sentence):
    return [sentence[token.start : token.end] for token in tokenizer.tokens(sentence)]


@pytest.mark.parametrize("package", ["unidic_lite", "ipadic"])
def test_mecab_compiles_it_with_each_dictionarys_own_ids(sample_index, compiled, package):
    folder = pytest.importorskip(package).DICDIR
    words = [*AWKWARD, {"string": "ぽこ山", "pos": "place", "reading": "ぽこやま"}]
    file = user_dictionary(sample_index, words, "mecab", dictionary=package)
    mecab = open_tokenizer("mecab", [package, compiled("mecab", file.text, folder)])
    assert [word for word in AWKWARD if word not in cut(mecab, f"昨日は{word}を見た。")] == []
    (new,), (known,) = mecab.nodes("ぽこ山"), mecab.nodes("京都")
    columns, usual = csv.reader([new.features, known.features])
    assert (new.left_id, new.right_id, columns[:6], len(columns)) == (
        known.left_id,
        known.right_id,
        usual[:6],
        len(usual),
    )
    assert "ポコヤマ" in columns and not {"京都", "キョウト", "キョート"} & set(columns)


def test_sudachi_compiles_it(sample_index, compiled):
    words = [*AWKWARD, "わーーい屋", r"a\u0041"]
    variants = [{"string": "サーーヴァ", "normal_form": "サーバ"}, {"string": "旨い", "normal_form": "美味しい"}]
    file = user_dictionary(sample_index, [*words, "IPHONE15PRO", "京都", *variants], "sudachi")
    assert file.left_out == {"that sudachi has already": ["京都"], "that inflect or end in a particle": ["旨い"]}
    sudachi = open_tokenizer("sudachi", compiled("sudachi", file.text))
    assert [word for word in words if word not in cut(sudachi, f"昨日は{word}を見た。")] == []
    assert sudachi.normal_form("サーーヴァ") == sudachi.normal_form("サーバ") == "サーバー"


def test_jieba_loads_it_and_says_what_it_cannot_hold(sample_index, compiled):
    words = ["我们的家", "云原生网关", "iPhone手机壳", "C++编程"]
    file = user_dictionary(sample_index, [*words, "甲,乙", "New York"], "jieba")
    assert list(file.left_out.values()) == [["甲,乙", "New York"]]
    jieba = open_tokenizer("jieba", compiled("jieba", file.text))
    assert [word for word in words if word not in cut(jieba, f"他说{word}很好。")] == []


def test_lucenes_files_have_each_word_once_and_none_that_it_misreads(sample_index):
    words = [{"string": "ぽこ山", "pos": "place"}, "ぽこ山", {"string": "甲,乙", "pos": "noun"}, "C#", "a b"]
    assert user_dictionary(sample_index, words, "kuromoji").lines == [
        "ぽこ山,ぽこ山,ぽこ山,名詞-固有名詞-地域-一般",
        '"甲,乙","甲,乙","甲,乙",名詞-一般',
    ]
    assert user_dictionary(sample_index, words, "nori").lines == ["ぽこ山", "甲,乙"]


@pytest.mark.parametrize("cells", [{"pos": "nown"}, {"reading": "yama"}])
def test_a_mistyped_correction_is_refused(sample_index, cells):
    with pytest.raises(OptionError, match="ぽこ山"):
        user_dictionary(sample_index, [{"string": "ぽこ山", **cells}], "nori")


@pytest.mark.parametrize("name", ["mecab", "sudachi", "jieba"])
def test_a_missing_dictionary_is_named(name):
    with pytest.raises(InputError, match="nowhere"):
        open_tokenizer(name, "nowhere")


def test_what_mecab_gets_wrong_it_gets_right_with_the_dictionary(sample_index, compiled):
    found = sample_index.terms(40, unknown_to="mecab")
    assert found == sample_index.terms(None, unknown_to="mecab")[:40]
    assert all("|" in term.cut or term.cut.endswith("?") for term in found)
    user = compiled("mecab", user_dictionary(sample_index, found, "mecab").text)
    after = sample_index.terms(None, unknown_to="mecab", dictionary=user)
    assert len({term.string for term in found} & {term.string for term in after}) <= 2


def test_a_word_takes_the_part_of_speech_of_its_neighbors(sample_index):
    tagger = Tagger(sample_index.stored_view(), open_tokenizer("mecab"))
    assert tagger.by_neighbors("奈良県") == "place" and tagger.by_neighbors("家康") in PERSONS
    assert tagger.by_neighbors("水素") == "noun"


def test_readings_come_from_the_corpus_or_not_at_all(tmp_path):
    lines = [
        "源 義隆（みなもと の よしたか、生年不詳）は武将。",
        "関ヶ原の戦い（せきがはらのたたかい）は合戦。",
        "東京大学（とうきょうだいがく）と羅生門《らしょうもん》と旅館（ホテル）。",
        "明日（たぶん）行く。たぶん晴れ。たぶん雨。たぶん雪。",
        "お茶屋（ごめんなさい）。",
    ]
    text = substrindex.build(lines, tmp_path / "a.h5").stored_view().text
    given = {
        "源義隆": "ミナモトノヨシタカ",
        "関ヶ原の戦い": "セキガハラノタタカイ",
        "羅生門": "ラショウモン",
        "ちいかわ": "チイカワ",
    }
    wanted = given | dict.fromkeys(["義隆", "戦い", "京大学", "旅館", "明日", "お茶屋", "BTS"], "")
    assert {word: reading_of(text, word) for word in wanted} == wanted


def test_to_writes_the_accepted_rows_and_spares_an_edited_file(run, sample_index, tmp_path):
    (tmp_path / "r.csv").write_text("string,decision\n세종시,y\n영화,n\n배우,\n", encoding="utf-8")
    command = "terms", "-i", sample_index.path, "--decisions", "r.csv", "--to", "nori"
    assert run(*command).stdout == "세종시\n"
    (tmp_path / "user.txt").write_text("mine\n")
    assert "--force" in run(*command, "-o", "user.txt").stderr
    assert "also an input" in run(*command, "-o", "r.csv", "--force").stderr
    assert (tmp_path / "user.txt").read_text() == "mine\n"


def test_rare_words_and_the_users_own_are_terms(sample_index, tmp_path):
    texts = [sample_index.document(number).text for number in range(20)]
    texts += ["駅でデータモデルハウスを見た。", "古いデータモデルハウスが残る。", "あのねこそぎ屋へ行く。"]
    index = substrindex.build(texts, tmp_path / "a.h5", min_count=10, words=["ねこそぎ屋", "から"])
    listed = [(term.string, term.count) for term in index.terms(None)]
    assert {("データモデルハウス", 2), ("ねこそぎ屋", 1), ("から", index.count("から"))} <= set(listed)
    assert len(set(listed)) == len(listed)
    assert [(term.string, term.count) for term in index.terms(150)] == listed[:150]


def test_each_spelling_in_the_corpus_gets_a_line(tmp_path):
    index = substrindex.build(["BBQ場に行く", "ＢＢＱ場に行く", "BBQ場で会う"], tmp_path / "a.h5")
    assert user_dictionary(index, ["BBQ場"], "nori").lines == ["BBQ場", "ＢＢＱ場"]
    assert len(user_dictionary(index, ["BBQ場"], "sudachi").lines) == 1

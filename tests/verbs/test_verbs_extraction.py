"""The parses here are model-written, in each parser's notation."""

import sys
from types import SimpleNamespace

import pytest

from substrindex import verbs
from substrindex.errors import InputError, SubstrindexError

# A word is surface/base/kind, and a phrase is its head's place and its words.
SENTENCES = [
    [(1, "計画//noun が//case"), (-1, "進行//noun し/する/verb た//aux 。//mark")],
    [(2, "研究//noun 者//suffix が//case"), (2, "駅//noun へ//case は//topic"), (-1, "走り/走る/verb 始める//verb")],
    [(1, "本//noun が//case"), (-1, "読ま/読む/verb れる//voice")],
    [(2, "猫//noun は//topic"), (2, "魚//noun だけ//topic を//case"), (-1, "食べ/食べる/verb た//aux")],
    [(1, "京都//noun に//case"), (2, "つい/つく/verb て//topic"), (-1, "話す//verb")],
    [(1, "計画//noun が//case"), (-1, "進行//noun する//verb")],
]
EXPECTED = {
    ("進行する", "が", "計画"): 2,
    ("走る", "が", "研究者"): 1,
    ("走る", "へ", "駅"): 1,
    ("食べる", "を", "魚"): 1,
}
TAGS = {  # JUMAN, IPAdic, UniDic, UD
    "noun": ("名詞 6 普通名詞 1", "名詞,一般", "名詞,普通名詞", "NOUN"),
    "suffix": ("接尾辞 14 名詞性名詞接尾辞 2", "名詞,接尾", "接尾辞,名詞的", "NOUN"),
    "case": ("助詞 9 格助詞 1", "助詞,格助詞", "助詞,格助詞", "ADP"),
    "topic": ("助詞 9 副助詞 2", "助詞,係助詞", "助詞,係助詞", "ADP"),
    "verb": ("動詞 2 * 0", "動詞,自立", "動詞,一般", "VERB"),
    "voice": ("接尾辞 14 動詞性接尾辞 7", "動詞,接尾", "助動詞,*", "AUX"),
    "aux": ("助動詞 5 * 0", "助動詞,*", "助動詞,*", "AUX"),
    "mark": ("特殊 1 句点 1", "記号,句点", "補助記号,句点", "PUNCT"),
}


def words_of(phrase):
    return [(text, base or text, kind) for text, base, kind in (word.split("/") for word in phrase.split())]


def chunked(start, word):
    lines = []
    for sentence in SENTENCES:
        for place, (head, phrase) in enumerate(sentence):
            lines.append(start.format(place=place, head=head))
            lines += [word.format(text=text, base=base, tags=TAGS[kind]) for text, base, kind in words_of(phrase)]
        lines.append("EOS")
    return "\n".join(lines) + "\n"


def conllu():
    lines = []
    for sentence in SENTENCES:
        lines.append("# text = _")
        firsts = [1 + sum(len(words_of(phrase)) for _, phrase in sentence[:end]) for end in range(len(sentence))]
        for first, (head, phrase) in zip(firsts, sentence, strict=True):
            for number, (text, base, kind) in enumerate(words_of(phrase), first):
                link = f"{firsts[head] if head >= 0 else 0}\tdep" if number == first else f"{first}\taux"
                tag = TAGS[kind][2].replace(",", "-")
                lines.append(f"{number}\t{text}\t{base}\t{TAGS[kind][3]}\t{tag}\t_\t{link}\t_\t_")
        lines.append("")
    return "\n".join(lines)


PARSES = {
    "knp": "# S-ID:1\n" + chunked("* {head}D <文頭>\n+ {head}D", "{text} よみ {base} {tags[0]} * 0 * 0 NIL"),
    "ipadic": chunked("* {place} {head}D 0/1 0.0", "{text}\t{tags[1]},*,*,*,*,{base},ヨミ,ヨミ\tO"),
    "unidic": chunked(
        "* {place} {head}D 0/1 0.0", "{text}\t{tags[2]},*,*,*,*,ヨミ,語彙素,{text},ヨミ,{base},ヨミ,和,*,*"
    ),
    "conllu": conllu(),
}


def counts(*paths):
    return {triple[:3]: triple.frequency for triple in verbs.extract(*paths)}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("parser", PARSES)
def test_each_parser_gives_the_same_triples(written, parser, line_end):
    assert counts(written(PARSES[parser].replace("\n", line_end), "parsed")) == EXPECTED


def test_examples_reach_a_query(written, built):
    triples = verbs.extract(written(PARSES["knp"], "a.knp"))
    assert built(triples, min_nouns=1).query("進行する").examples == ["計画が進行する", "計画が進行した。"]


def test_the_last_conjunct_bears_the_case_and_japanese_tags_are_optional(written):
    rows = ["水 水 NOUN 5 obj", "と と ADP 1 case", "米 米 NOUN 1 conj", "を を ADP 3 case"]
    rows += ["補給 補給 VERB 0 root", "し 為る AUX 5 aux"]
    text = "".join("{}\t{}\t{}\t{}\t_\t_\t{}\t{}\t_\t_\n".format(n, *row.split()) for n, row in enumerate(rows, 1))
    assert counts(written(text, "a.conllu")) == {("補給する", "を", "米"): 1}


@pytest.mark.parametrize("parser", PARSES)
def test_a_broken_line_is_refused_with_its_number(written, parser):
    lines = PARSES[parser].splitlines()
    with pytest.raises(InputError, match="parsed, line 5"):
        counts(written("\n".join([*lines[:4], "broken", *lines[4:]]), "parsed"))


def test_a_file_cut_short_is_refused(written):
    with pytest.raises(InputError, match="no EOS"):
        counts(written(PARSES["knp"].removesuffix("EOS\n"), "a.knp"))


def test_raw_text_without_ginza_names_the_extra(written, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(SubstrindexError, match="ginza extra"):
        counts(written("計画が進行する。", "a.txt"))


def test_raw_text_through_ginza(written):
    pytest.importorskip("ja_ginza")
    assert counts(written("計画が進行している。本が読まれた。\n犬が駅へ走り始めた。", "a.txt")) == {
        ("進行する", "が", "計画"): 1,
        ("走る", "が", "犬"): 1,
        ("走る", "へ", "駅"): 1,
    }


@pytest.mark.parametrize(
    ("parts", "verb"),
    [
        ("利用;する", "利用する"),
        ("再;利用;する", "利用する"),
        ("わくわく;する", "わくわくする"),
        ("読む;始める", "読む"),
        ("利用;する;続ける", "利用する"),
        ("利用;できる", None),
    ],
)
def test_a_long_unit_gives_the_verb_that_its_parts_would(written, parts, verb):
    joined = parts.replace(";", "")
    rows = [("本", "NOUN", "名詞-普通名詞-一般", 3, "obj", "本"), ("を", "ADP", "助詞-格助詞", 1, "case", "を")]
    rows += [(joined, "VERB", "動詞-一般-サ行変格", 0, "root", parts)]
    text = "".join(
        f"{n}\t{word}\t{word}\t{universal}\t{tag}\t_\t{head}\t{relation}\t_\tUnidicInfo=,,,{base},,\n"
        for n, (word, universal, tag, head, relation, base) in enumerate(rows, 1)
    )
    found = counts(written(text, "a.conllu"), written(PARSES["knp"], "b.knp"))
    assert {key[0] for key in found.keys() - EXPECTED.keys()} == {verb} - {None}


def test_cabocha_with_juman_features(written):
    lines = [
        "* 0 1D 0/1 0.0",
        "手紙\t名詞,普通名詞,*,*,手紙,てがみ,*",
        "を\t助詞,格助詞,*,*,を,を,*",
    ]
    lines += ["* 1 -1D 0/0 0.0", "送った\t動詞,*,子音動詞ラ行,タ形,送る,おくった,代表表記:送る/おくる", "EOS"]
    assert counts(written("\n".join(lines), "a.cabocha")) == {("送る", "を", "手紙"): 1}


def test_ginza_gets_no_piece_that_sudachi_would_refuse(written, monkeypatch):
    pieces = []
    parser = SimpleNamespace(pipe=lambda texts, **_: pieces.extend(texts) or ())
    monkeypatch.setitem(sys.modules, "spacy", SimpleNamespace(load=lambda *_, **__: parser))
    counts(written("走れ" + "！" * 17_000 + "犬が走る。", "a.txt"), written(PARSES["knp"], "b.knp"))
    assert pieces[-1] == "犬が走る。"
    assert max(len(piece.encode()) for piece in pieces) < 49_149

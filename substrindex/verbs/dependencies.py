"""Universal Dependencies, from a CoNLL-U file or from GiNZA, gathered into phrases."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from substrindex.corpus.readers.files import StrPath, error_at
from substrindex.corpus.readers.tables import Line
from substrindex.errors import missing_extra
from substrindex.verbs.phrases import Phrase, Role, Sentence, Word, role_of, verb_of_parts

_COLUMNS = 10
_NO_WORD = re.compile(r"\d+[-.]\d+")
_NUMBER = re.compile(r"\d{1,9}")
# UD Japanese gives UniDic's lemma (為る, 因る); the base form as the text spells it is the fourth item here.
_WRITTEN_BASE = re.compile(r"UnidicInfo=(?:[^,|]*,){3}([^,|]+)")
_UNIVERSAL_ROLES: dict[str, Role] = {
    **dict.fromkeys(("NOUN", "PROPN", "PRON"), "noun"),
    **dict.fromkeys(("PUNCT", "SYM"), "mark"),
    "NUM": "number",
    "ADV": "adverb",
    "VERB": "verb",
    "ADP": "case",
}
_FUNCTION_RELATIONS = {"aux", "case", "cop", "fixed", "mark", "punct"}
_TOPIC_PARTICLES = {"は", "も", "だけ", "など", "のみ"}
_SENTENCE = re.compile(r"[^。！？\n]{1,1000}[。！？]{0,100}")
"""Sudachi refuses long texts, and GiNZA's memory grows with them."""


class _Token(NamedTuple):
    word: Word
    head: int
    """The place of its head in the sentence, or -1."""
    relation: str


def read_conllu(path: StrPath, lines: Iterable[Line]) -> Iterator[Sentence]:
    tokens: list[_Token] = []
    last = 0
    for number, line in chain(lines, [(0, "")]):
        cells = [cell.strip(" ") for cell in line.split("\t")]
        if not line.strip() or line.startswith("#"):
            if any(token.head >= len(tokens) for token in tokens):
                raise error_at(path, last, "a word depends on one that the sentence lacks; it may be cut short")
            if tokens:
                yield _phrases(tokens)
            tokens = []
        elif not _NO_WORD.fullmatch(cells[0]):
            if len(cells) < _COLUMNS or cells[0] != str(len(tokens) + 1) or not _NUMBER.fullmatch(cells[6]):
                problem = f"expected word {len(tokens) + 1} of a sentence, in CoNLL-U's ten columns and with its head"
                raise error_at(path, number, f"{problem}; parse it again, or name another --input-format")
            _, surface, lemma, universal_tag, tag, _, head, relation, _, notes = cells[:_COLUMNS]
            base = written[1] if (written := _WRITTEN_BASE.search(notes)) else surface if lemma == "_" else lemma
            word = _word(surface, base, universal_tag, tag)
            if written and ";" in base.strip(";"):  # A long unit lists the base forms of its parts: 利用;する.
                verb = verb_of_parts(base.split(";")) if word.role == "verb" else lemma
                word = Word(surface, verb, word.role) if verb else Word(surface, lemma, "other")
            tokens.append(_Token(word, int(head) - 1, relation))
            last = number


def parse_with_ginza(texts: Iterable[str]) -> Iterator[Sentence]:
    try:
        import spacy

        parser = spacy.load("ja_ginza", exclude=["ner", "compound_splitter", "bunsetu_recognizer"])
    except (ImportError, OSError):
        raise missing_extra("Raw text, unlike the output of KNP, CaboCha or a CoNLL-U parser,", "ginza") from None
    pieces = (piece for text in texts for match in _SENTENCE.finditer(text) if (piece := match[0].strip()))
    for parsed in parser.pipe(pieces, batch_size=64):
        for sentence in parsed.sents:
            yield _phrases(
                [
                    _Token(
                        _word(token.text, token.lemma_, token.pos_, token.tag_),
                        -1 if token.head == token else token.head.i - sentence.start,
                        token.dep_,
                    )
                    for token in sentence
                ]
            )


def _word(surface: str, base: str, universal_tag: str, tag: str) -> Word:
    if not tag.isascii():
        return Word(surface, base, role_of(tag))
    if universal_tag == "AUX" and base in ("する", "為る", "できる", "出来る"):
        return Word(surface, base, "verb")
    if universal_tag == "VERB" and not "ぁ" <= base[-1:] <= "ゖ":
        return Word(surface, base, "noun")  # The 進行 of 進行する.
    return Word(surface, base, "particle" if base in _TOPIC_PARTICLES else _UNIVERSAL_ROLES.get(universal_tag, "other"))


def _phrases(tokens: list[_Token]) -> Sentence:
    phrase_of: list[int] = []
    for place in range(len(tokens)):
        phrase_of.append(phrase_of[-1] + (not _continues(tokens, place)) if place else 0)
    words: list[list[Word]] = [[] for _ in range(phrase_of[-1] + 1)]
    heads = [-1] * len(words)
    for token, phrase in zip(tokens, phrase_of, strict=True):
        words[phrase].append(token.word)
        if token.head >= 0 and phrase_of[token.head] != phrase and token.word.role != "mark":
            heads[phrase] = phrase_of[token.head]
    # UD hangs 物資を on 燃料と, and that on the verb. It is the last conjunct that bears the case.
    conjuncts = [(phrase_of[token.head], phrase_of[at]) for at, token in enumerate(tokens) if token.relation == "conj"]
    governors = {first: heads[first] for first, _ in conjuncts}
    latest = {first: first for first in governors}
    for first, phrase in conjuncts:
        heads[latest[first]], heads[phrase], latest[first] = -1, governors[first], phrase
    return list(map(Phrase, words, heads))


def _continues(tokens: list[_Token], place: int) -> bool:
    """Whether a token belongs to the phrase of the one before it."""
    before, token = tokens[place - 1], tokens[place]
    if token.relation.partition(":")[0] in _FUNCTION_RELATIONS:
        return token.head < place
    if before.relation in ("compound", "nummod") or before.word.role == "prefix" or token.word.role == "suffix":
        return True
    # The second verb of a compound, whichever of the two the parser took for the head.
    return before.word.role == token.word.role == "verb" and (token.head == place - 1 or before.head == place)

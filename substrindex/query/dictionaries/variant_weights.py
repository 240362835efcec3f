"""What each sign adds to the log odds that a pair is one thing written in two ways.

Fitted by `python -m benchmarks variants --fit` on Japanese Wikipedia and Aozora Bunko, with Sudachi as the judge.
"""

from typing import NamedTuple

WEIGHTS = {
    "cosine": -3.8,
    "margin": 7.0,
    "rank": -0.1,
    "role": 3.1,
    "company": -0.2,
    "company margin": 0.6,
    "count": 0.2,
    "count ratio": 0.1,
    "whole": 0.9,
    "phrase": -0.6,
    "other phrase": 0.3,
    "function words": -1.3,
    "twin": -0.5,
    "twin's whole": 1.2,
    "twin's role": -0.8,
    "inside": -1.4,
    "bracketed": 5.0,
    "beside": -2.4,
    "short fold": -1.5,
    "fold's role": 0.5,
    "fold's margin": -3.3,
    "length": -0.4,
    "rewrite votes": 1.5,
    "rewrite beside": -4.9,
    "reading rank": -0.3,
    "least attested": 0.3,
    "most attested": 0.4,
    "read otherwise": -0.4,
    "long reading": -0.2,
    "read as function word": -1.1,
    "read as one kana": -1.0,
    "anchored": 0.3,
    "in katakana": -1.0,
}


class Relation(NamedTuple):
    kind: str
    odds: float


RELATIONS = {
    "kana": Relation("kana", 1.1),
    "long-mark": Relation("long-mark", -1.5),
    "okurigana": Relation("okurigana", -1.9),
    "ending": Relation("okurigana", -0.8),
    "reading": Relation("kana-for-kanji", -2.6),
    "kanji": Relation("kanji", -5.2),
    "typo": Relation("typo", -4.4),
    "near": Relation("typo", -5.0),
    "contraction": Relation("abbreviation", -4.5),
    "clipping": Relation("abbreviation", -4.2),
    "tail": Relation("abbreviation", -4.9),
    "latin": Relation("latin", 0.1),
    "inflection": Relation("okurigana", -3.8),
    "prefix": Relation("synonym", -4.9),
    "foreign": Relation("synonym", -3.0),
    "overlap": Relation("synonym", -5.6),
    "none": Relation("synonym", -6.4),
    # Those corpora have too few judged pairs of these, so they are set by the relation most like them.
    "case": Relation("case", 1.1),
    "spacing": Relation("spacing", -0.9),
    "accent": Relation("accent", 1.1),
    "numeral": Relation("numeral", -1.9),
    # Sentences and titles begin with capitals, so Cabinet is seldom a variant of cabinet. netflix is one of Netflix.
    "capital": Relation("case", -100),
    "name": Relation("case", -2.9),
    "number": Relation("synonym", -100),
}
KINDS = tuple(dict.fromkeys(relation.kind for relation in RELATIONS.values()))

"""What each sign adds to the log odds that a pair is one thing written in two ways.

Fitted by `python -m benchmarks variants --fit` on Japanese Wikipedia and Aozora Bunko, with Sudachi as the judge.
"""

from typing import NamedTuple

WEIGHTS = {
    "cosine": -3.7,
    "margin": 6.2,
    "rank": -0.1,
    "role": 3.1,
    "company": -0.3,
    "company margin": 0.6,
    "count": 0.2,
    "count ratio": 0.1,
    "whole": 0.9,
    "phrase": -0.6,
    "other phrase": 0.3,
    "function words": -1.3,
    "twin": -0.4,
    "twin's whole": 1.2,
    "twin's role": -1.1,
    "inside": -1.6,
    "bracketed": 5.0,
    "beside": -2.5,
    "length": -0.2,
    "rewrite votes": 1.7,
    "rewrite beside": -4.8,
    "reading rank": -0.3,
    "least attested": 0.3,
    "most attested": 0.4,
    "read otherwise": -0.4,
    "long reading": -0.3,
    "read as function word": -1.1,
    "read as one kana": -1.0,
    "anchored": 0.3,
    "in katakana": -1.0,
}


class Relation(NamedTuple):
    kind: str
    odds: float


RELATIONS = {
    "kana": Relation("kana", 1.3),
    "long-mark": Relation("long-mark", -1.6),
    "okurigana": Relation("okurigana", -2.0),
    "ending": Relation("okurigana", -0.7),
    "reading": Relation("kana-for-kanji", -2.7),
    "kanji": Relation("kanji", -5.2),
    "typo": Relation("typo", -4.6),
    "near": Relation("typo", -5.1),
    "contraction": Relation("abbreviation", -4.7),
    "clipping": Relation("abbreviation", -4.1),
    "tail": Relation("abbreviation", -4.8),
    "latin": Relation("latin", -0.3),
    "inflection": Relation("okurigana", -3.7),
    "prefix": Relation("synonym", -4.8),
    "foreign": Relation("synonym", -3.2),
    "overlap": Relation("synonym", -5.7),
    "none": Relation("synonym", -6.5),
    # Those corpora have too few judged pairs of these, so they are set by the relation most like them.
    "case": Relation("case", 1.3),
    "spacing": Relation("spacing", -0.7),
    "accent": Relation("accent", 1.3),
    "numeral": Relation("numeral", -2.0),
    # Sentences and titles begin with capitals, so Cabinet is seldom a variant of cabinet. netflix is one of Netflix.
    "capital": Relation("case", -100),
    "name": Relation("case", -2.7),
    "number": Relation("synonym", -100),
}
KINDS = tuple(dict.fromkeys(relation.kind for relation in RELATIONS.values()))

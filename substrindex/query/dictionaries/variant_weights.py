"""What each sign adds to the log odds that a pair is one thing written in two ways.

Fitted by `python -m benchmarks variants --fit` on Japanese Wikipedia and Aozora Bunko, with Sudachi as the judge.
"""

from typing import NamedTuple

WEIGHTS = {
    "cosine": -2.7,
    "margin": 4.6,
    "rank": -0.2,
    "role": 2.3,
    "company": -0.2,
    "company margin": 0.7,
    "count": 0.2,
    "count ratio": 0.1,
    "whole": 0.9,
    "phrase": -0.1,
    "other phrase": -0.3,
    "function words": -1.0,
    "twin": -0.7,
    "twin's whole": 1.1,
    "twin's role": -0.8,
    "inside": -2.5,
    "bracketed": 5.0,
    "beside": -2.8,
    "length": -0.2,
    "rewrite votes": 1.4,
    "rewrite beside": -2.6,
    "reading rank": -0.3,
    "least attested": 0.1,
    "most attested": 0.4,
    "read otherwise": -0.5,
    "long reading": -0.1,
    "anchored": 0.0,
    "in katakana": -1.0,
}


class Relation(NamedTuple):
    kind: str
    odds: float


RELATIONS = {
    "kana": Relation("kana", 2.6),
    "long-mark": Relation("long-mark", -0.4),
    "okurigana": Relation("okurigana", -1.4),
    "ending": Relation("okurigana", 0.0),
    "reading": Relation("kana-for-kanji", -1.7),
    "kanji": Relation("kanji", -4.5),
    "typo": Relation("typo", -3.0),
    "near": Relation("typo", -4.4),
    "contraction": Relation("abbreviation", -4.4),
    "clipping": Relation("abbreviation", -2.7),
    "tail": Relation("abbreviation", -3.4),
    "latin": Relation("latin", 0.3),
    "inflection": Relation("okurigana", -1.9),
    "prefix": Relation("synonym", -4.0),
    "foreign": Relation("synonym", -1.5),
    "overlap": Relation("synonym", -5.1),
    "none": Relation("synonym", -5.8),
    # Those corpora have too few judged pairs of these, so they are set by the relation most like them.
    "case": Relation("case", 2.6),
    "spacing": Relation("spacing", 0.6),
    "accent": Relation("accent", 2.6),
    "numeral": Relation("numeral", -1.4),
    # Sentences and titles begin with capitals, so Cabinet is seldom a variant of cabinet. netflix is one of Netflix.
    "capital": Relation("case", -100),
    "name": Relation("case", -1.4),
    "number": Relation("synonym", -100),
}
KINDS = tuple(dict.fromkeys(relation.kind for relation in RELATIONS.values()))

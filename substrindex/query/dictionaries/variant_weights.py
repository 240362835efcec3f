"""What each sign adds to the log odds that a pair is one thing written in two ways.

Fitted by `python -m benchmarks variants --fit` on Japanese Wikipedia and Aozora Bunko, with Sudachi as the judge.
"""

from typing import NamedTuple

WEIGHTS = {
    "cosine": -3.8,
    "margin": 7.2,
    "rank": -0.1,
    "role": 3.0,
    "company": -0.2,
    "company margin": 0.5,
    "count": 0.2,
    "count ratio": 0.1,
    "whole": 0.9,
    "phrase": -0.6,
    "other phrase": 0.4,
    "function words": -1.3,
    "twin": -0.6,
    "twin's whole": 1.0,
    "twin's role": -0.6,
    "inside": -1.2,
    "bracketed": 4.8,
    "beside": -2.5,
    "short fold": 0.7,
    "long fold": 0.7,
    "lone kanji": -0.2,
    "fold's role": 0.4,
    "fold's margin": -3.6,
    "length": -0.5,
    "rewrite votes": 1.6,
    "rewrite beside": -4.6,
    "reading rank": -0.3,
    "least attested": 0.3,
    "most attested": 0.4,
    "read otherwise": -0.4,
    "long reading": -0.2,
    "read as function word": -1.1,
    "read as one kana": -1.1,
    "anchored": 0.3,
    "in katakana": -1.0,
}


class Relation(NamedTuple):
    kind: str
    odds: float


RELATIONS = {
    "kana": Relation("kana", -1.3),
    "long-mark": Relation("long-mark", -3.9),
    "okurigana": Relation("okurigana", -1.6),
    "ending": Relation("okurigana", -0.7),
    "reading": Relation("kana-for-kanji", -2.3),
    "kanji": Relation("kanji", -4.9),
    "typo": Relation("typo", -4.2),
    "near": Relation("typo", -4.6),
    "contraction": Relation("abbreviation", -4.2),
    "clipping": Relation("abbreviation", -4.1),
    "tail": Relation("abbreviation", -4.8),
    "latin": Relation("latin", 0.4),
    "inflection": Relation("okurigana", -3.8),
    "prefix": Relation("synonym", -4.9),
    "foreign": Relation("synonym", -2.5),
    "overlap": Relation("synonym", -5.4),
    "none": Relation("synonym", -6.1),
    # Those corpora have too few judged pairs of these, so they are set by hand, at or below that of kana.
    "case": Relation("case", -1.3),
    "spacing": Relation("spacing", -3.3),
    "accent": Relation("accent", -1.3),
    "numeral": Relation("numeral", -2.3),
    # Sentences and titles begin with capitals, so Cabinet is seldom a variant of cabinet. netflix is one of Netflix.
    "capital": Relation("case", -100),
    "name": Relation("case", -5.3),
    "number": Relation("synonym", -100),
}
KINDS = tuple(dict.fromkeys(relation.kind for relation in RELATIONS.values()))

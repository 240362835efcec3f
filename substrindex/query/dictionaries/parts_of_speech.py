"""A new word's part of speech, by the vote of the neighbors that a tokenizer knows."""

from collections import defaultdict

from substrindex.query.dictionaries.tokenizers import Token, Tokenizer
from substrindex.query.stored_view import StoredView, search_strings
from substrindex.query.strings.neighbors import nearest_phrases

PERSONS = ("person", "surname", "given-name")
NAMES = ("proper-noun", *PERSONS, "place", "organization")
INFLECTED = ("verb", "adjective")
PARTS_OF_SPEECH = ("noun", "verbal-noun", "adjectival-noun", *NAMES, "adverb", "interjection", *INFLECTED)

_VOTERS = 20
_SHARPNESS = 4
"""A vote is the cosine to this power."""
_GUESSED_VOTE = 0.3
"""What a neighbor counts for when its part of speech is put together from several tokens."""


class Tagger:
    def __init__(self, view: StoredView, tokenizer: Tokenizer) -> None:
        self._view, self._tokenizer = view, tokenizer
        self._ballots: dict[str, tuple[str, float]] = {}

    def pos(self, word: str) -> str:
        """One of PARTS_OF_SPEECH. A word that the tokenizer has keeps its own."""
        own, weight = self._ballot(word)
        return own if weight == 1 else self.by_neighbors(word)

    def by_neighbors(self, word: str) -> str:
        batch = search_strings(self._view.text, [word])
        vector = self._view.vectors_of(batch)[0]
        votes: dict[str, float] = defaultdict(float)
        for neighbor in nearest_phrases(self._view, vector, _VOTERS, [word], batch.groups.tolist(), exact=False):
            pos, weight = self._ballot(neighbor.string)
            votes[pos] += weight * max(neighbor.similarity, 0) ** _SHARPNESS
        # Names come in many kinds, which must not split their vote.
        names = sum(votes[pos] for pos in NAMES)
        running = NAMES if 2 * names > sum(votes.values()) else [pos for pos in PARTS_OF_SPEECH if pos not in NAMES]
        return max(running, key=votes.__getitem__)

    def _ballot(self, string: str) -> tuple[str, float]:
        if string not in self._ballots:
            tokens = self._tokenizer.tokens(string)
            pos = _pos_of(tokens) if tokens and all(token.is_known for token in tokens) else ""
            self._ballots[string] = pos, (1 if len(tokens) == 1 else _GUESSED_VOTE) * (pos in PARTS_OF_SPEECH)
        return self._ballots[string]


def _pos_of(tokens: list[Token]) -> str:
    first, last = tokens[0].pos, tokens[-1].pos
    if len(tokens) == 1:
        return last
    if last in PERSONS:
        return "person"
    if first in NAMES:
        is_suffixed = len(tokens) == 2 and tokens[1].end - tokens[1].start == 1  # As 奈良県 is.
        return "place" if first == "place" and is_suffixed else "proper-noun"
    return "noun" if last == "affix" else last

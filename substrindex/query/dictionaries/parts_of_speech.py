"""A new word's part of speech, by the vote of the neighbors that a tokenizer knows."""

from collections import defaultdict

from substrindex.arrays import Floats
from substrindex.query.dictionaries.tokenizers import Token, Tokenizer
from substrindex.query.stored_view import StoredView, search_strings
from substrindex.query.strings.neighbors import nearest_phrases
from substrindex.runtime.workers import slices

PERSONS = ("person", "surname", "given-name")
NAMES = ("proper-noun", *PERSONS, "place", "organization")
INFLECTED = ("verb", "adjective")
PARTS_OF_SPEECH = ("noun", "verbal-noun", "adjectival-noun", *NAMES, "adverb", "interjection", *INFLECTED)

_AT_ONCE = 1024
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
        return self.pos_of_all([word])[0]

    def pos_of_all(self, words: list[str]) -> list[str]:
        new = [word for word in words if self._ballot(word)[1] != 1]
        voted = {word: pos for block in slices(len(new), _AT_ONCE) for word, pos in self._polled(new[block])}
        return [voted.get(word) or self._ballot(word)[0] for word in words]

    def by_neighbors(self, word: str) -> str:
        return self._polled([word])[0][1]

    def _polled(self, words: list[str]) -> list[tuple[str, str]]:
        batch = search_strings(self._view.text, words)
        rows = zip(words, self._view.vectors_of(batch), batch.groups.tolist(), strict=True)
        return [(word, self._vote(word, vector, group)) for word, vector, group in rows]

    def _vote(self, word: str, vector: Floats, group: int) -> str:
        votes: dict[str, float] = defaultdict(float)
        for neighbor in nearest_phrases(self._view, vector, _VOTERS, [word], [group], exact=False):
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

"""Proposes classes for a lexicon: a verb's nearest known verbs vote for their own."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from typing import NamedTuple, get_args

import numpy as np

from substrindex.arrays import Ints, largest
from substrindex.decisions import Key
from substrindex.runtime.workers import start_workers
from substrindex.verbs.contents import Contents, find
from substrindex.verbs.lexicon import ClassPath, Lexicon, numbered, steps_of
from substrindex.verbs.records import Suggestion, SuggestionKind
from substrindex.verbs.similarity import LEAST_SHARED, nearest_by_cosine, trust
from substrindex.verbs.weights import keeping_verbs
from substrindex.verbs.words import normalized

MIN_SCORE = 1.0
_VOTERS = 40
_SHARPNESS = 2
"""Votes are raised to this power, so that one close verb outweighs several distant ones."""
_SPREAD = 0.25
"""A voter with n senses gives each 1 / n to this power of its vote."""
_SECONDED = 1.25
"""A new sense needs votes that come to this much of the largest."""
_SHOWN = 8
_KIND_ORDER = dict(zip(get_args(SuggestionKind), (0, 0, 1, 2), strict=True))


class _Proposal(NamedTuple):
    verb: int
    kind: SuggestionKind
    path: ClassPath = ()
    score: float = 0.0
    fellows: tuple[int, ...] = ()
    spelling_of: int | None = None


class Suggester:
    def __init__(self, contents: Contents, lexicon: Lexicon, refused: dict[str, set[Key]]) -> None:
        """refused: for some verbs, the classes that a review has rejected."""
        self._contents, self._refused_by_name = contents, refused
        numbers = {name: find(contents.verbs, name) for name in refused}
        self._refused = {number: refused[name] for name, number in numbers.items() if number is not None}
        objectors = [verb for verb, classes in self._refused.items() if any(classes)]
        profiles = contents.profiles
        self._known = numbered(lexicon, contents.verbs.tolist())
        is_known = np.isin(np.arange(profiles.height), [*self._known, *objectors])
        with start_workers() as workers:
            neighbors = nearest_by_cosine(profiles, keeping_verbs(profiles.sparse(), is_known), _VOTERS, workers)
        self._voters, self._trust = neighbors.verbs, trust(profiles)
        self._votes = (neighbors.standing_out() * self._trust[self._voters]) ** _SHARPNESS
        # The score of a class that every voter had, with room for rounding. Most verbs reach no minimum even so.
        self._ceilings = 1.001 * self._votes.sum(axis=1) ** (1 / _SHARPNESS) * self._trust

    def suggest(self, asked: Iterable[str] | None, per_verb: int, min_score: float) -> Iterator[Suggestion]:
        """A verb that was asked for always gets a line; of the others, a known verb with nothing to add gets none."""
        words = {} if asked is None else {word: find(self._contents.verbs, word) for word in map(normalized, asked)}
        proposals = []
        for verb in range(len(self._voters)) if asked is None else words.values():
            if verb is not None:
                ranked = self._proposals(verb) if self._ceilings[verb] >= min_score else []
                strong = takewhile(lambda each: each.score >= min_score, ranked)
                found = list(islice((each for each in strong if len(self._evidence(each)) >= LEAST_SHARED), per_verb))
                nothing = [] if asked is None and verb in self._known else [_Proposal(verb, "too-little-evidence")]
                proposals += found or nothing
        proposals.sort(key=lambda proposal: (_KIND_ORDER[proposal.kind], -proposal.score))
        still_open = (each for each in proposals if each.path or () not in self._refused.get(each.verb, ()))
        yield from map(self._explained, still_open)
        absent = (
            word for word, verb in words.items() if verb is None and () not in self._refused_by_name.get(word, ())
        )
        yield from (Suggestion(word, "too-little-evidence", [], 0.0, None, [], [], []) for word in absent)

    def _proposals(self, verb: int) -> list[_Proposal]:
        held = set(self._known.get(verb, ()))
        spellings = set(self._contents.spellings.row(verb)[0].tolist())
        ballots: dict[ClassPath, dict[int, float]] = defaultdict(dict)
        cast = list(zip(self._voters[verb].tolist(), self._votes[verb].tolist(), strict=True))
        objections = [(voter, vote) for voter, vote in cast if voter in self._refused]
        for voter, vote in cast:
            # A voter that shares a sense with the verb is near for that reason, whatever its other senses are.
            if voter in self._known and held.isdisjoint(self._known[voter]) and not (held and voter in spellings):
                for path in self._known[voter]:
                    ballots[path][voter] = vote / len(self._known[voter]) ** _SPREAD
        original = next((voter for voter, _ in cast if voter in spellings and voter in self._known and not held), None)
        proposals = []
        for path, votes in ballots.items():
            # One verb alone is as likely to lack a sense of ours as we are to lack one of its.
            if held and sum(votes.values()) < _SECONDED * max(votes.values()):
                continue
            support = sum(votes.values()) - sum(vote for voter, vote in objections if self._refuses(voter, path))
            if self._refuses(verb, path) or support < 0:
                continue
            score = float(support ** (1 / _SHARPNESS) * self._trust[verb])
            kind: SuggestionKind = "new-sense" if held else "new-verb" if original is None else "spelling"
            proposals.append(_Proposal(verb, kind, path, score, tuple(votes)[:_SHOWN], original))
        return sorted(proposals, key=lambda proposal: (-proposal.score, proposal.path))

    def _refuses(self, verb: int, path: ClassPath) -> bool:
        """A rejected class takes those beneath it along."""
        return any(steps and steps_of(path)[: len(steps)] == steps for steps in self._refused.get(verb, ()))

    def _explained(self, proposal: _Proposal) -> Suggestion:
        contents = self._contents
        nouns = self._evidence(proposal)
        return Suggestion(
            verb=contents.verbs[proposal.verb],
            kind=proposal.kind,
            class_path=list(proposal.path),
            score=proposal.score,
            spelling_of=None if proposal.spelling_of is None else contents.verbs[proposal.spelling_of],
            fellows=contents.verb_names(proposal.fellows),
            nouns=contents.noun_names(nouns),
            examples=contents.examples([proposal.verb], nouns),
        )

    def _evidence(self, proposal: _Proposal) -> Ints:
        """The nouns that bind the verb to its fellows; without fellows, the few that it has."""
        if not proposal.fellows:
            nouns, weights = self._contents.counts.row(proposal.verb)
        else:
            nouns, weights = self._contents.profiles.row(proposal.verb)
            weights = weights * self._contents.profiles.grid(list(proposal.fellows), nouns).sum(axis=0)
        found: Ints = nouns[largest(weights, min(_SHOWN, int(np.count_nonzero(weights))))]
        return found

"""What the API answers from a verb store."""

import threading
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cache, cached_property, lru_cache
from itertools import chain, zip_longest
from typing import TYPE_CHECKING, cast, get_args

from substrindex.arguments import one_of
from substrindex.explorer.parameters import Json, Parameters
from substrindex.explorer.reviews import REVIEWS, Verdicts, steering
from substrindex.explorer.tables import Call, Table

if TYPE_CHECKING:
    from substrindex.verbs import Cluster, VerbStore
    from substrindex.verbs.lexicon import Lexicon

_GRID_NOUNS = 10
_EVERY_PARTNER = 2**31 - 1


class VerbsApi:
    def __init__(self, store: "VerbStore", lexicon: "Lexicon | None") -> None:
        self._store, self._lexicon = store, lexicon
        self._ranked = cache(store.clusters)
        self._suggestions = lru_cache(3)(self._suggest)
        self._suggestions_lock = threading.Lock()

    def calls(self) -> list[Call]:
        reviewing: list[Call] = [self.verb_proposals] if self._lexicon else []
        return [self.verb, self.verb_partners, self.verb_clusters, self.verb_grid, *reviewing]

    def verb(self, asked: Parameters) -> Json:
        string = asked.string("q")
        answer = self._store.query(string, k=asked.number("k", 10, 1, 100))
        clusters = [self._with_grid(cluster, answer.string) for cluster in answer.clusters]
        return asdict(answer) | {"clusters": clusters, "nouns": self._with_cases(string)}

    def verb_partners(self, asked: Parameters) -> Table:
        partners = self._store.query(asked.string("q"), k=_EVERY_PARTNER).partners
        return Table.of("partners", ("string", "count"), partners, shown=vars)

    def verb_clusters(self, asked: Parameters) -> Table:
        columns, clusters = ("id", "score", "verbs", "nouns"), self._clusters(asked)
        return Table.of("clusters", columns, clusters, usual_limit=24, most_limit=100, shown=self._with_grid)

    def verb_grid(self, asked: Parameters) -> Table:
        """Every pair of a cluster's verbs and nouns, with its count."""
        clusters = self._clusters(asked)
        cluster = clusters[asked.number("cluster", 0, 0, len(clusters) - 1)] if clusters else None
        rows = []
        if cluster:
            nouns = cluster.nouns or self._own_nouns(cluster.verbs)
            grid = self._store.grid(replace(cluster, nouns=nouns), nouns=len(nouns))
            rows = [
                {"verb": verb, "noun": noun, "count": count}
                for verb, counts in zip(grid.verbs, grid.counts, strict=True)
                for noun, count in zip(grid.nouns, counts, strict=True)
            ]
        return Table.of("cells", ("verb", "noun", "count"), rows)

    def verb_proposals(self, asked: Parameters) -> Table:
        from substrindex.verbs.records import SuggestionKind

        if kind := asked.choice("kind"):
            one_of(kind, "kind", get_args(SuggestionKind))
        with self._suggestions_lock:
            found = self._suggestions(steering(asked, REVIEWS["verbs"]))
        return Table.of("proposals", REVIEWS["verbs"].columns, [row for row in found if kind in (None, row["kind"])])

    def _suggest(self, verdicts: Verdicts) -> list[Json]:
        found = self._store.suggest(self._lexicon or {}, decisions=dict(verdicts))
        return [vars(each) | {"class": " > ".join(each.class_path)} for each in found]

    def _clusters(self, asked: Parameters) -> "list[Cluster]":
        from substrindex.verbs.options import Method

        one_of(method := asked.choice("method") or "cocluster", "method", get_args(Method))
        return self._ranked(cast("Method", method))

    def _with_grid(self, cluster: "Cluster", asked: str | None = None) -> Json:
        nouns = cluster.nouns or self._own_nouns(cluster.verbs)
        if asked in nouns[_GRID_NOUNS:]:
            nouns = [*nouns[: _GRID_NOUNS - 1], asked]
        return asdict(cluster) | {"grid": asdict(self._store.grid(replace(cluster, nouns=nouns), nouns=_GRID_NOUNS))}

    def _own_nouns(self, verbs: Sequence[str]) -> list[str]:
        """For verbs that share no noun: the most frequent of each, in turn."""
        partners = zip_longest(*(self._store.query(verb, k=_GRID_NOUNS).partners for verb in verbs))
        return list(dict.fromkeys(each.string for each in chain.from_iterable(partners) if each))[:_GRID_NOUNS]

    def _with_cases(self, noun: str) -> list[Json]:
        """What the store has of a noun that was given with no case, the most frequent first."""
        answers = (self._store.query(f"{noun.strip()}-{case}", k=1) for case in self._cases)
        counts = {answer.string: answer.count for answer in answers if answer.kind == "noun"}
        return [{"string": each, "count": counts[each]} for each in sorted(counts, key=lambda each: -counts[each])]

    @cached_property
    def _cases(self) -> list[str]:
        """A table may name its cases as it likes."""
        from substrindex.verbs.words import CASES

        nouns = chain.from_iterable(cluster.nouns for cluster in self._store.clusters(first=200))
        return sorted({*CASES, *(noun.rpartition("-")[2] for noun in nouns if "-" in noun)})

"""The lists that the API gives of an index for a review: terms, variants and seeds' proposals."""

import threading
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from substrindex.arguments import one_of
from substrindex.errors import OptionError
from substrindex.explorer.parameters import Json, Parameters
from substrindex.explorer.reviews import REVIEWS, Verdicts, decided_rows, described, steering
from substrindex.explorer.tables import Call, Table
from substrindex.query.dictionaries.variant_weights import KINDS
from substrindex.query.index import Index
from substrindex.query.records import Term

if TYPE_CHECKING:
    from substrindex.query.dictionaries.records import Variant


class DictionaryApi:
    def __init__(self, index: Index) -> None:
        self._index = index
        self.reviews = described("seeds", index.path)
        if not index.is_model:
            self.reviews |= described("terms", index.path) | described("variants", index.path, kinds=KINDS)
        self._all_terms = lru_cache(4)(partial(self._ranked_terms, None))  # Counted at each visit, and then downloaded.
        self._all_variants = lru_cache(3)(self._ranked_variants)
        self._variants_lock = threading.Lock()

    def calls(self) -> list[Call]:
        return [self.terms, self.variants, self.expand]

    def terms(self, asked: Parameters) -> Table:
        narrowing: Json = {
            "cluster": asked.optional_number("cluster", 0),
            "min_count": asked.number("min_count", 1, 1),
            "min_length": asked.number("min_length", 1, 1),
            "view": asked.choice("view"),
            "verdicts": steering(asked, REVIEWS["terms"]),
        }

        def first(size: int | None) -> list[Term]:
            return self._all_terms(**narrowing) if size is None else self._ranked_terms(size, **narrowing)

        return Table.ranked("terms", REVIEWS["terms"].columns, first)

    def _ranked_terms(self, k: int | None, verdicts: Verdicts, **narrowing: Any) -> list[Term]:
        return self._index.terms(k, decisions=dict(verdicts), **narrowing)

    def variants(self, asked: Parameters) -> Table:
        """All are ranked once and narrowed here. The lock keeps two requests from both gathering the evidence."""
        if kind := asked.choice("kind"):
            one_of(kind, "kind", KINDS)
        least, view = asked.number("min_count", 2, 1), self._index.stored_view(asked.choice("view")).name
        with self._variants_lock:
            found = self._all_variants(view, steering(asked, REVIEWS["variants"]))
        pairs = [pair for pair in found if kind in (None, pair.kind) and pair.variant_count >= least]
        return Table.of("variants", REVIEWS["variants"].columns, pairs)

    def _ranked_variants(self, view: str, verdicts: Verdicts) -> "list[Variant]":
        return self._index.variants(None, min_count=1, decisions=dict(verdicts), view=view)

    def expand(self, asked: Parameters) -> Table:
        given = {"y": asked.strings("seed"), "n": asked.strings("unlike")}
        for row in decided_rows(asked, REVIEWS["seeds"]):
            given[row["decision"]].append(str(row["string"]))
        if not given["y"]:
            raise OptionError("seed is missing; give one or more")
        k = asked.number("k", 20, 0, 100)
        found = self._index.expand(given["y"], k, unlike=given["n"], view=asked.choice("view"))
        count = (lambda _: None) if self._index.is_model else self._index.count
        rows = [each._asdict() | {"count": count(each.string)} for each in found]
        return Table.of("proposals", REVIEWS["seeds"].columns, rows)

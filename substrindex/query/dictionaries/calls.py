"""The calls of an index that make word lists."""

from collections.abc import Iterable
from contextlib import nullcontext

from substrindex.arguments import whole_number
from substrindex.query.checks import as_limit, as_strings
from substrindex.query.handle import Handle, guarded
from substrindex.query.records import Neighbor, Term


class DictionaryCalls(Handle):
    @guarded
    def terms(
        self,
        k: int | None = 100,
        *,
        exclude: Iterable[str] = (),
        cluster: int | None = None,
        min_count: int = 1,
        min_length: int = 1,
        against: Handle | None = None,
        view: str | None = None,
    ) -> list[Term]:
        """The k most term-like words and phrases, or with None all.

        exclude: known words to leave out. against: rank by what is new or typical here compared with that index.
        """
        from substrindex.query.dictionaries.terms import Narrowing, ranked_terms

        stored = self.stored_view(view)
        if cluster is not None:
            whole_number(cluster, "the cluster", 0, stored.unknown_cluster)
        least = whole_number(min_count, "--min-count", 0), whole_number(min_length, "--min-length", 0)
        other = against.stored_view().text if against else None
        with against.store.steady() if against else nullcontext():
            return ranked_terms(stored, as_limit(k, "k"), Narrowing(as_strings(exclude), cluster, *least), other)

    @guarded
    def expand(
        self,
        seeds: Iterable[str],
        k: int = 20,
        *,
        unlike: Iterable[str] = (),
        among: Iterable[str] | None = None,
        view: str | None = None,
    ) -> list[Neighbor]:
        """More whole phrases of the seeds' kind, and not of the kind of those in `unlike`."""
        from substrindex.query.dictionaries.expansion import expand

        stored, k = self.stored_view(view), whole_number(k, "k", 0)
        return expand(stored, as_strings(seeds), as_strings(unlike), k, None if among is None else as_strings(among))

"""The calls of an index that make word lists."""

from collections.abc import Iterable
from contextlib import nullcontext
from typing import TYPE_CHECKING

from substrindex.arguments import whole_number
from substrindex.query.checks import as_limit, as_strings
from substrindex.query.handle import Handle, guarded
from substrindex.query.records import Neighbor, Term

if TYPE_CHECKING:
    from substrindex.decisions import DecisionSource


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
        decisions: "DecisionSource | None" = None,
        view: str | None = None,
    ) -> list[Term]:
        """The k most term-like words and phrases, or with None all.

        exclude: known words to leave out. against: rank by what is new or typical here compared with that index.
        decisions: a review's files, or True or False for each string. These are left out, and steer the rest.
        """
        from substrindex.query.dictionaries.terms import Narrowing, ranked_terms

        stored = self.stored_view(view)
        if cluster is not None:
            whole_number(cluster, "the cluster", 0, stored.unknown_cluster)
        least = whole_number(min_count, "--min-count", 0), whole_number(min_length, "--min-length", 0)
        other = against.stored_view().text if against else None
        with against.store.steady() if against else nullcontext():
            narrowing = Narrowing(as_strings(exclude), cluster, *least, _decided_strings(decisions))
            return ranked_terms(stored, as_limit(k, "k"), narrowing, other)

    @guarded
    def expand(
        self,
        seeds: Iterable[str],
        k: int = 20,
        *,
        unlike: Iterable[str] = (),
        among: Iterable[str] | None = None,
        decisions: "DecisionSource | None" = None,
        view: str | None = None,
    ) -> list[Neighbor]:
        """More whole phrases of the seeds' kind, and not of the kind of those in `unlike`.

        decisions: as for `terms`. Accepted strings join the seeds, and rejected ones `unlike`.
        """
        from substrindex.query.dictionaries.expansion import expand

        stored, k = self.stored_view(view), whole_number(k, "k", 0)
        marks = _decided_strings(decisions)
        wanted = [*as_strings(seeds), *(string for string, accepted in marks.items() if accepted)]
        unwanted = [*as_strings(unlike), *(string for string, accepted in marks.items() if not accepted)]
        return expand(stored, wanted, unwanted, k, None if among is None else as_strings(among))


def _decided_strings(source: "DecisionSource | None") -> dict[str, bool]:
    if source is None:
        return {}
    from substrindex.decisions import STRINGS, verdicts

    return {string: accepted for (string,), accepted in verdicts(source, STRINGS).items()}

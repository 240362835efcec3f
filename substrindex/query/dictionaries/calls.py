"""The calls of an index that make word lists."""

from collections.abc import Iterable
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

from substrindex.arguments import one_of, whole_number
from substrindex.errors import OptionError
from substrindex.query.checks import as_limit, as_strings
from substrindex.query.corpus.calls import CorpusCalls
from substrindex.query.handle import Handle, guarded
from substrindex.query.records import Neighbor

if TYPE_CHECKING:
    from substrindex.decisions import DecisionSource
    from substrindex.query.corpus.selection import Where
    from substrindex.query.dictionaries.records import Variant
    from substrindex.query.dictionaries.tokenizers import DictionarySource


class DictionaryCalls(CorpusCalls):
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
        unknown_to: str | None = None,
        dictionary: "DictionarySource" = (),
        decisions: "DecisionSource | None" = None,
        where: "Where" = None,
        by: str | None = None,
        view: str | None = None,
    ) -> list[Any]:
        """The k most term-like words and phrases, or with None all, as `Term` records.

        exclude: known words to leave out. against: rank by what is new or typical here compared with that index.
        unknown_to: only what mecab, sudachi or jieba gets wrong, each with its `cut`, `pos` and `reading`.
        dictionary: that tokenizer's, if not its default, and user dictionaries.
        decisions: a review's files, or True or False for each string. These are left out, and steer the rest.
        where, by: give `key_terms` instead, which mark some documents against the others.
        """
        from substrindex.query.dictionaries.terms import Narrowing, described, ranked_candidates

        if where or by:
            if against or unknown_to or dictionary or decisions:
                raise OptionError("where and by list what marks some documents; drop against, unknown_to and decisions")
            return self.key_terms(
                by,
                k,
                where=where,
                exclude=exclude,
                cluster=cluster,
                min_count=min_count,
                min_length=min_length,
                view=view,
            )
        stored = self.stored_view(view)
        if cluster is not None:
            whole_number(cluster, "the cluster", 0, stored.unknown_cluster)
        least = whole_number(min_count, "--min-count", 0), whole_number(min_length, "--min-length", 0)
        other = against.stored_view().text if against else None
        k, narrowing = as_limit(k, "k"), Narrowing(as_strings(exclude), cluster, *least, _decided_strings(decisions))
        if dictionary and unknown_to is None:
            raise OptionError("--dictionary is a tokenizer's; name that with --unknown-to")
        with against.store.steady() if against else nullcontext():
            ranked = ranked_candidates(stored, k if unknown_to is None else None, narrowing, other)
        if unknown_to is None:
            return described(stored, ranked)
        from substrindex.query.dictionaries.tokenizers import open_tokenizer
        from substrindex.query.dictionaries.unknown_words import unknown_terms

        return unknown_terms(stored, ranked, open_tokenizer(unknown_to, dictionary), k)

    @guarded
    def variants(
        self,
        k: int | None = 100,
        *,
        kind: str | Iterable[str] = (),
        min_count: int = 2,
        decisions: "DecisionSource | None" = None,
        view: str | None = None,
    ) -> list["Variant"]:
        """The k likeliest pairs of ways to write one thing, or with None all that have some chance.

        kind: only these kinds. min_count: of the rarer in a pair.
        decisions: a review's files, or True or False for each (string, variant). These go, and steer the rest.
        """
        from substrindex.decisions import PAIRS, verdicts
        from substrindex.query.dictionaries.variant_weights import KINDS
        from substrindex.query.dictionaries.variants import ranked_variants

        kinds = [kind] if isinstance(kind, str) else as_strings(kind)
        for each in kinds:
            one_of(each, "--kind", KINDS)
        k, least = as_limit(k, "k"), whole_number(min_count, "--min-count", 0)
        return ranked_variants(self.stored_view(view), k, kinds, least, verdicts(decisions, PAIRS))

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

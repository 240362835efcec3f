"""Pairs of variants as a synonym file, or as a user dictionary that gives each its normal form."""

import re
from collections.abc import Iterable, Sequence

from substrindex.exports.dictionary_formats import CONTROLS
from substrindex.exports.user_dictionary import DictionaryFile, user_dictionary
from substrindex.query.dictionaries.tokenizers import DictionarySource
from substrindex.query.index import Index

Pair = Sequence[str]
"""The usual string, and its variant."""

_SOLR_SYNTAX = re.compile(r"[\\,]|=(?=>)|^#")
_UNFIT = re.compile(rf"[{CONTROLS}]|^\W*$")


def synonym_file(
    index: Index, pairs: Iterable[Pair], to: str, *, rejected: Iterable[Pair] = (), dictionary: DictionarySource = ()
) -> DictionaryFile:
    """For solr, a line for each set of variants. For a tokenizer, its user dictionary of all of them.

    rejected: pairs that no chain of others may join.
    """
    groups = variant_groups(pairs, rejected)
    if to != "solr":
        words = ({"string": string, "normal_form": group[0]} for group in groups for string in group)
        return user_dictionary(index, words, to, dictionary=dictionary)
    unfit = [string for group in groups for string in group if _UNFIT.search(string)]
    lines = ([_SOLR_SYNTAX.sub(r"\\\g<0>", each) for each in group if each not in unfit] for group in groups)
    left_out = {"with a control character or no letter, which Solr refuses": unfit} if unfit else {}
    return DictionaryFile([", ".join(line) for line in lines if len(line) > 1], left_out)


def variant_groups(pairs: Iterable[Pair], rejected: Iterable[Pair] = ()) -> list[list[str]]:
    """Chains of pairs as groups, each with its normal form first. A pair that cannot join one is a group by itself."""
    listed, barred = [(one, other) for one, other in pairs], set(map(frozenset, rejected))
    group_of: dict[str, list[str]] = {}
    apart = []
    for one, other in listed:
        ours, theirs = group_of.setdefault(one, [one]), group_of.setdefault(other, [other])
        if ours is theirs:
            continue
        if barred and any(frozenset((mine, yours)) in barred for mine in ours for yours in theirs):
            apart.append([one, other])
            continue
        ours += theirs
        group_of.update(dict.fromkeys(theirs, ours))
    variants = {other for _, other in listed}
    groups = {id(group): sorted(group, key=variants.__contains__) for group in group_of.values() if len(group) > 1}
    return [*groups.values(), *apart]

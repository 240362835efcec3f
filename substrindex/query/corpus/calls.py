"""The calls of an index that study its corpus. `where` is a condition such as "year>=2020", or a list that all hold."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from substrindex.arguments import one_of, whole_number
from substrindex.arrays import Ints
from substrindex.errors import OptionError
from substrindex.query.checks import as_limit, as_strings
from substrindex.query.handle import Handle, guarded
from substrindex.query.records import Occurrence

if TYPE_CHECKING:
    from substrindex.query.corpus.records import (
        Attribute,
        Collocation,
        DocumentTable,
        Hit,
        KeyCluster,
        KeyTerm,
        Listing,
        Rate,
        StoredDocument,
    )
    from substrindex.query.corpus.selection import Where

_DOCUMENTS_AT_ONCE = 256


class CorpusCalls(Handle):
    @guarded
    def document(self, number_or_id: int | str) -> "StoredDocument":
        """A document as it came. An int is its number, from 0; a str is its id, or failing that its title."""
        from substrindex.query.corpus.documents import find_document

        return self._documents([find_document(self.stored_view().text, number_or_id)])[0]

    @guarded
    def documents(self, *, where: "Where" = None) -> "Iterator[StoredDocument]":
        """The documents in order, read as they are asked for."""
        from substrindex.query.corpus.selection import SELECTED, parts_of

        (numbers,) = (parts_of(self.stored_view().text, None, where).labels == SELECTED).nonzero()
        starts = range(0, len(numbers), _DOCUMENTS_AT_ONCE)
        return (each for start in starts for each in self._documents(numbers[start : start + _DOCUMENTS_AT_ONCE]))

    @guarded
    def _documents(self, numbers: Iterable[int]) -> "list[StoredDocument]":
        from substrindex.query.corpus.documents import stored_documents

        return list(stored_documents(self.stored_view().text, np.fromiter(numbers, np.int64)))

    @guarded
    def attributes(self) -> "list[Attribute]":
        """The attributes that the index keeps, and what their values are like."""
        from substrindex.query.corpus.attributes import describe_attributes

        return describe_attributes(self.stored_view().text)

    @guarded
    def concordance(
        self,
        string: str,
        limit: int | None = 20,
        *,
        width: int = 20,
        where: "Where" = None,
        sort: str | None = None,
        start: int | None = None,
        near: str | None = None,
        within: int | None = None,
        whole: bool = False,
    ) -> "Listing[Occurrence]":
        """Occurrences with `width` symbols on each side, in corpus order. A limit takes an even sample of them.

        sort: order them by their "left" or "right" context. start: skip so many. With either, a limit takes a page.
        near: keep those with this string `within` so many symbols. whole: keep those that cut no word.
        """
        from substrindex.query.corpus.concordance import Layout, string_lines

        layout = Layout(limit, width, sort, start, near, within).checked()
        return string_lines(self.stored_view().text, *self._occurrences(string, where, whole), layout)

    @guarded
    def search(
        self, pattern: str, k: int | None = 20, *, where: "Where" = None, similar: int = 20, view: str | None = None
    ) -> "Listing[Hit]":
        """The k most frequent strings that match. `*` is any word, `{a|b}` a choice, and `~a` that or a neighbor.

        similar: how many neighbors a `~` takes in.
        """
        from substrindex.query.corpus.pattern_parts import parts_in
        from substrindex.query.corpus.search import hits_of
        from substrindex.query.corpus.selection import selection_of

        stored = self.stored_view(view)
        parts = parts_in(stored, pattern, similar)
        return hits_of(stored.text, parts, selection_of(stored.text, where), as_limit(k, "k"))

    @guarded
    def matches(
        self,
        pattern: str,
        limit: int | None = 20,
        *,
        width: int = 20,
        where: "Where" = None,
        sort: str | None = None,
        start: int | None = None,
        near: str | None = None,
        within: int | None = None,
        similar: int = 20,
        view: str | None = None,
    ) -> "Listing[Occurrence]":
        """`concordance` for the places where a pattern of `search` matches."""
        from substrindex.query.corpus.concordance import Layout, lines_of
        from substrindex.query.corpus.pattern_parts import parts_in
        from substrindex.query.corpus.search import matched_stretches
        from substrindex.query.corpus.selection import selection_of

        stored, layout = self.stored_view(view), Layout(limit, width, sort, start, near, within).checked()
        parts = parts_in(stored, pattern, similar)
        return lines_of(stored.text, *matched_stretches(stored.text, parts, selection_of(stored.text, where)), layout)

    @guarded
    def collocations(
        self,
        string: str,
        k: int | None = 20,
        *,
        side: str = "both",
        window: int = 3,
        sort: str = "log_dice",
        min_count: int = 2,
        where: "Where" = None,
        whole: bool = False,
    ) -> "Listing[Collocation]":
        """The k words most tied to a string, among the `window` words on its "left", "right" or "both" sides.

        sort: by log_dice, log_likelihood, mi or count. whole: use only the occurrences that cut no word.
        """
        from substrindex.query.corpus.collocations import MEASURES, SIDES, WIDEST, collocations_of
        from substrindex.query.corpus.selection import conditions_in, selection_of

        text, window = self.stored_view().text, whole_number(window, "--window", 1, WIDEST)
        one_of(side, "--side", SIDES)
        one_of(measure := str(sort).replace("-", "_"), "--sort", MEASURES)
        reach = window * (side != "right"), window * (side != "left")
        wanted = as_limit(k, "k"), measure, whole_number(min_count, "--min-count", 0)
        conditions = conditions_in(where)
        starts, length = self._occurrences(string, conditions, whole)
        return collocations_of(text, starts, length, reach, selection_of(text, conditions), *wanted)

    def _occurrences(self, string: str, where: "Where", whole: bool) -> tuple[Ints, int]:
        """Their positions, and the string's length."""
        from substrindex.query.corpus.selection import selected_positions, selection_of
        from substrindex.query.corpus.vocabulary import whole_words

        text = self.stored_view().text
        match = text.find(string)
        positions = selected_positions(text, match, selection_of(text, where))
        return whole_words(text, positions, match.length) if whole else positions, match.length

    @guarded
    def rates(self, string: str, by: str | None = None, *, where: "Where" = None) -> "list[Rate]":
        """A string's count and rate for each value of an attribute; with no `by`, in the selected documents."""
        from substrindex.query.corpus.comparisons import rates_of
        from substrindex.query.corpus.selection import parts_of

        text = self.stored_view().text
        return rates_of(text, text.find(string), parts_of(text, by, where))

    @guarded
    def key_terms(
        self,
        by: str | None = None,
        k: int | None = 20,
        *,
        where: "Where" = None,
        exclude: Iterable[str] = (),
        cluster: int | None = None,
        min_count: int = 1,
        min_length: int = 1,
        view: str | None = None,
    ) -> "list[KeyTerm]":
        """The k words and phrases that most mark each value of an attribute; with no `by`, the selected documents."""
        from substrindex.query.corpus.key_terms import Narrowing, key_terms
        from substrindex.query.corpus.selection import parts_of

        stored = self.stored_view(view)
        if cluster is not None:
            whole_number(cluster, "the cluster", 0, stored.unknown_cluster)
        least = whole_number(min_count, "--min-count", 0), whole_number(min_length, "--min-length", 0)
        narrowing = Narrowing(as_strings(exclude), cluster, *least)
        return key_terms(stored, parts_of(stored.text, by, where), as_limit(k, "k"), narrowing)

    @guarded
    def key_clusters(
        self,
        by: str | None = None,
        k: int | None = 10,
        *,
        where: "Where" = None,
        members: int = 8,
        view: str | None = None,
    ) -> "list[KeyCluster]":
        """The k clusters whose words most mark each value of an attribute; with no `by`, the selected documents."""
        from substrindex.query.corpus.comparisons import key_clusters
        from substrindex.query.corpus.selection import parts_of

        stored = self.stored_view(view)
        parts = parts_of(stored.text, by, where)
        return key_clusters(stored, parts, as_limit(k, "k"), whole_number(members, "members", 0))

    @guarded
    def table(
        self,
        terms: Iterable[str] | None = None,
        *,
        k: int | None = 200,
        classes: bool = False,
        clusters: int | None = None,
        where: "Where" = None,
        view: str | None = None,
    ) -> "DocumentTable":
        """Each document's counts: of the `terms`, or else of the k most frequent words, or of the words of each class.

        clusters: cut the tree over the view's clusters into so many classes.
        """
        from substrindex.query.corpus.document_table import class_table, string_table, word_table
        from substrindex.query.corpus.selection import parts_of

        stored = self.stored_view(view)
        selection = parts_of(stored.text, None, where)
        if classes or clusters is not None:
            if terms is not None:
                raise OptionError("a table counts terms or classes; ask for one of them")
            return class_table(stored, clusters, selection)
        if terms is None:
            return word_table(stored.text, as_limit(k, "k"), selection)
        return string_table(stored.text, as_strings(terms), selection)

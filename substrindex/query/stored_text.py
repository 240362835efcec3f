"""Searches the stored text and spells its groups: all that an index answers without a view."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from substrindex.arrays import Ints
from substrindex.embedding.pieces import Spellings
from substrindex.errors import OptionError
from substrindex.index.contents import Contents
from substrindex.query.checks import check_length
from substrindex.query.original_text import OriginalText
from substrindex.query.records import Extent
from substrindex.runtime.kernels import for_interpreter
from substrindex.store import Store
from substrindex.suffixes.extension import common_extension
from substrindex.suffixes.groups import NO_GROUP, Ranges
from substrindex.suffixes.tree import DEPTH, GROUP, Tree, first_ranks, search, search_all, spread, walk
from substrindex.words.wholeness import LOOSE_RIGHT, WHOLE, Phrases

_LONG_QUERY = 2000
_VOTERS = (7, 255)
"""So many evenly spread occurrences choose a string's usual spelling; more, if all those are parts of characters."""


class Match(NamedTuple):
    """A string's suffix range. `after` is how far its representative goes on past it, if it has a group."""

    first: int
    size: int
    length: int
    group: int
    after: int

    def as_ranges(self) -> Ranges:
        return Ranges(np.array([self.first]), np.array([self.size]), np.array([self.length]))


class StoredText(Contents):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.memos: dict[object, Any] = {}
        """What the calls that study the corpus have worked out, for the next call."""
        self.is_spaced = self.settings.unit == "word"
        self._plain: Tree = for_interpreter(self.tree)
        self._plain_groups: Ranges = for_interpreter(self.groups)
        self._plain_phrases: Phrases = for_interpreter(self.phrases)

    def find(self, string: str) -> Match:
        if not isinstance(string, str):
            raise OptionError(f"a query is a str, not {type(string).__name__}; for many strings use the batch calls")
        if len(string) > _LONG_QUERY:
            check_length(len(string))
            symbols, bounds = self.alphabet.encode_many([string])
            if bounds[1] > _LONG_QUERY:  # Too long for any group.
                ranges = search_all(self.tree, symbols, bounds[:1], bounds[1:])[0]
                return Match(int(ranges.firsts[0]), int(ranges.counts[0]), len(symbols), NO_GROUP, 0)
        encoded = self.alphabet.encode(string)
        first, count, slot = search(self._plain, encoded, 0, len(encoded))  # type: ignore[arg-type]
        slots = self._plain.slots
        return Match(first, count, len(encoded), slots[slot, GROUP], slots[slot, DEPTH] - len(encoded))

    def decode(self, start: int, end: int) -> str:
        """Normalised, for comparing. What a user is to see comes from `shown` or `usual`."""
        return self.alphabet.decode(self._plain.text[start:end])

    def decode_all(self, starts: Ints, ends: Ints) -> list[str]:
        return list(map(self.decode, starts.tolist(), ends.tolist()))

    @cached_property
    def originals(self) -> OriginalText:
        return OriginalText(self)

    def shown(self, start: int, end: int) -> str:
        """One stretch of a document as it came. Part of a character, as 株 is of ㈱, gives all of it."""
        return self.originals.shown(start, end)

    def shown_all(self, starts: Ints, ends: Ints) -> list[str]:
        return list(map(self.originals.shown, starts.tolist(), ends.tolist()))

    def usual(self, start: int, end: int) -> str:
        """The string that stands there, as the documents most often spell it."""
        if (spelling := self.originals.only_spelling(start, end)) is not None:
            return spelling
        first, count, _ = search(self._plain, self._plain.text, start, end)
        return self.usual_in(first, count, 0, end - start) if count else self.shown(start, end)

    def usual_all(self, starts: Ints, ends: Ints) -> list[str]:
        return list(map(self.usual, starts.tolist(), ends.tolist()))

    def usual_in(self, first: int, count: int, offset: int, length: int) -> str:
        """`usual` for a part of the string with this suffix range."""
        suffixes, originals = self._plain.suffixes, self.originals
        start = suffixes[first] + offset
        if (spelling := originals.only_spelling(start, start + length)) is not None:
            return spelling
        for voters in _VOTERS if count > 1 else ():
            taken = min(count, voters)
            starts = (spread(suffixes, first, count, taken, i) + offset for i in range(taken))
            if spelling := originals.commonest(starts, taken, length):
                return spelling
        return self.shown(start, start + length)

    def as_stored(self, string: str) -> str:
        """A string as `decode` would give it."""
        return self.alphabet.normalized(string).strip()

    def as_shown(self, string: str) -> str:
        """A string as `phrase` would give it."""
        stored = self.as_stored(string)
        if not self.originals.differ or not (match := self.find(stored)).size:
            return stored
        return self.usual_in(match.first, match.size, 0, match.length)

    def spellings_of(self, strings: list[str]) -> Spellings:
        return Spellings(*self.alphabet.spell_many(strings))

    def positions(self, first: int, count: int) -> Ints:
        return self.tree.suffixes[first : first + count]

    def representative_span(self, match: Match) -> tuple[int, int, int]:
        """Where one occurrence of a string that occurs starts, and where its representative starts and ends there."""
        position = self._plain.suffixes[match.first]
        if match.group != NO_GROUP:
            end = position + match.length + match.after
            return position, end - self._plain_groups.lengths[match.group], end
        before, after = common_extension(
            self.tree.text, self.kinds, self.positions(match.first, match.size), match.length
        )
        return position, position - before, position + match.length + after

    def usual_representative(self, match: Match) -> str:
        position, start, end = self.representative_span(match)
        if match.group != NO_GROUP:
            return self.usual(start, end)
        # It occurs just where the string does, which saves searching for it.
        return self.usual_in(match.first, match.size, start - position, end - start)

    def extent(self, match: Match) -> Extent:
        position, start, end = self.representative_span(match)
        shortest = self._shortest_members(match.group, start, end) if match.group != NO_GROUP else []
        position, end_of_string = self.originals.widened(position, position + match.length)
        return Extent(self.shown(start, position), self.shown(end_of_string, end), shortest)

    def _shortest_members(self, group: int, start: int, end: int) -> list[str]:
        tree = self._plain
        starts = range(start, min(end, start + 4 * tree.max_length))
        for length in range(1, min(end - start, tree.max_length) + 1):
            spans = [(at, at + length) for at in starts if at + length <= end]
            members = [span for span in spans if tree.slots[walk(tree, tree.text, *span)[0], GROUP] == group]
            if members:
                return list(dict.fromkeys(self.usual(*span) for span in members))
        return []

    def representative(self, group: int) -> str:
        groups = self._plain_groups
        return self.usual_in(groups.firsts[group], groups.counts[group], 0, groups.lengths[group])

    def phrase(self, group: int) -> str:
        groups, phrases = self._plain_groups, self._plain_phrases
        return self.usual_in(groups.firsts[group], groups.counts[group], phrases.offsets[group], phrases.lengths[group])

    def phrase_starts(self, groups: Ints) -> Ints:
        starts: Ints = self.tree.suffixes.take(self.groups.firsts.take(groups)) + self.phrases.offsets.take(groups)
        return starts

    def spell(self, groups: Ints) -> list[str]:
        """`phrase` of each group."""
        columns = self.groups.firsts, self.groups.counts, self.phrases.offsets, self.phrases.lengths
        return list(map(self.usual_in, *(column.take(groups).tolist() for column in columns)))

    @cached_property
    def line_break(self) -> int:
        """Its symbol, which the word unit gives only between two words."""
        return self.alphabet.encode("a\na")[1]

    def symbol_range(self, symbol: int) -> tuple[int, int]:
        """The ranks of the suffixes that begin with it."""
        first, count, _ = search(self._plain, [symbol], 0, 1)  # type: ignore[arg-type]
        return first, first + count

    def spell_symbol(self, symbol: int) -> str:
        """As the documents most often spell it, unless it is mostly a part of some other character."""
        spelling = self.alphabet.spellings[symbol]
        first, last = self.symbol_range(symbol) if spelling.strip() else (0, 0)
        usual = self.usual_in(first, last - first, 0, 1) if last > first else spelling
        return usual if self.alphabet.normalized(usual) == spelling else spelling

    @cached_property
    def symbol_bounds(self) -> Ints:
        """The suffixes that begin with symbol i have the ranks from item i up to item i + 1."""
        symbols, size = np.arange(len(self.kinds) + 1), len(self.tree.suffixes)
        return first_ranks(self.tree, np.zeros_like(symbols), np.full_like(symbols, size), 0, symbols)

    @cached_property
    def completing_phrases(self) -> tuple[Ints, Ints]:
        """The groups whose phrases can complete a prefix, sorted by their first symbols, and those symbols."""
        self.store.check(*self.phrases, *self.groups)
        groups = np.flatnonzero((self.phrases.wholeness >= WHOLE) & (self.phrases.edges & LOOSE_RIGHT == 0))
        symbols = self.tree.text.take(self.phrase_starts(groups))
        order = np.argsort(symbols, kind="stable")
        return groups[order], symbols[order]

    @cached_property
    def sorted_spellings(self) -> list[tuple[str, int]]:
        """Each with its symbol."""
        return sorted((spelling, symbol) for symbol, spelling in enumerate(self.alphabet.spellings))

    @cached_property
    def function_words(self) -> frozenset[str]:
        starts, lengths = self.words.examples[self.words.is_function_word > 0].T
        return frozenset(self.decode_all(starts, starts + lengths))

    def documents_at(self, positions: Ints) -> Ints:
        # In the stored type, or numpy would convert every document's start at each call.
        return self.documents.searchsorted(positions.astype(self.documents.dtype, copy=False), "right") - 1

    def label(self, document: int) -> str:
        """A document's title, or failing that its id, or its number."""
        return self.titles[document] or self.ids[document] or f"document {document}"

    def windows(self, starts: Ints, ends: Ints, width: int) -> tuple[Ints, Ints, Ints]:
        """Each stretch's document, and its start and end when it is widened on both sides within that."""
        documents, reach = self.documents_at(starts), np.int64(min(width, len(self.tree.text)))
        lows, highs = self.documents[documents], self.documents[documents + 1] - 1
        return documents, np.maximum(starts - reach, lows), np.minimum(ends + reach, highs)

"""The way from a position in the text to its document, its offset there, and its line or row in the user's files."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from substrindex.arguments import whole_number
from substrindex.arrays import Ints, bounds_of
from substrindex.corpus.documents import Document
from substrindex.corpus.originals import CHARACTERS, LINE_BREAKS
from substrindex.corpus.places import FIRST_LINE, KEPT_LINES, ROW
from substrindex.errors import OptionError
from substrindex.index.attributes import load_places
from substrindex.query.corpus.attributes import attributes_at
from substrindex.query.corpus.memos import remembered
from substrindex.query.corpus.records import StoredDocument
from substrindex.query.stored_text import StoredText
from substrindex.runtime.workers import slices
from substrindex.store import Strings

_BLOCKS_A_DOCUMENT, _MOST_BLOCKS = 8, 1 << 23
_WORDS_A_SUM = 64
_AT_ONCE = 1 << 12


class Sources(NamedTuple):
    files: list[str]
    lines: list[int | None]
    rows: list[int | None]


def documents_of(text: StoredText, positions: Ints) -> Ints:
    """`StoredText.documents_at`, several times as fast for many scattered positions."""
    if len(positions) < _AT_ONCE:
        return text.documents_at(positions)
    shift, firsts = _first_documents(text)
    documents: Ints = firsts.take(positions >> shift)
    late = np.flatnonzero(text.documents[1:].take(documents) <= positions)
    documents[late] = text.documents_at(positions[late])
    return documents


@remembered
def _first_documents(text: StoredText) -> tuple[int, Ints]:
    """A shift, and the document at the start of each block of 2 ** shift positions."""
    text.store.check(text.documents)
    blocks = min(_BLOCKS_A_DOCUMENT * len(text.documents) + (1 << 16), _MOST_BLOCKS)
    shift = (len(text.tree.text) // blocks).bit_length()
    bounds = (text.documents.astype(np.int64) + (1 << shift) - 1) >> shift
    bounds[0] = 0
    return shift, np.arange(len(bounds) - 1).repeat(np.diff(bounds))


def offsets_of(text: StoredText, documents: Ints, positions: Ints) -> Ints:
    """In characters of each document as it came. No position is inside a character."""
    starts = text.documents[documents].astype(np.int64)
    offsets: Ints = positions - starts + _edited(text, starts, positions, CHARACTERS)
    if text.is_spaced:  # So far each symbol counts 1, as the space after it. A line break has none on either side.
        offsets += _letters_before(text, positions) - _letters_before(text, starts)
        offsets -= 2 * _line_breaks(text, starts, positions)
    return offsets


def sources_of(text: StoredText, documents: Ints, positions: Ints | None = None) -> Sources:
    """Where the documents begin, or where these positions in them lie."""
    places = load_places(text.store)
    runs = places.firsts.searchsorted(documents, "right") - 1
    has_place = runs >= 0
    kinds, numbers = np.full(len(runs), FIRST_LINE), np.zeros(len(runs), np.int64)
    kinds[has_place], numbers[has_place] = places.kinds[runs[has_place]], places.numbers[documents[has_place]]
    if positions is not None and (runs_on := (kinds == KEPT_LINES) & (numbers > 0)).any():
        starts, ends = text.documents[documents[runs_on]], positions[runs_on]
        numbers[runs_on] += _line_breaks(text, starts, ends) + _edited(text, starts, ends, LINE_BREAKS)
    file_of = {run: places.files[run] if run >= 0 else "" for run in set(runs.tolist())}
    lines, rows = ([n or None for n in (numbers * kept).tolist()] for kept in (kinds != ROW, kinds == ROW))
    return Sources([file_of[run] for run in runs.tolist()], lines, rows)


def _edited(text: StoredText, starts: Ints, ends: Ints, size: int) -> Ints:
    """How much the edits add to a size, from each start up to the first letter of the symbol at its end."""
    added = np.zeros(len(starts), np.int64)
    for edits, sums, is_gap in zip(text.originals.edits, _edit_sums(text, size), (0, 1), strict=True):
        lows, highs = (edits.positions.searchsorted(at.astype(edits.positions.dtype)) for at in (starts, ends + is_gap))
        added += sums[highs] - sums[lows]
    return added


@remembered
def _edit_sums(text: StoredText, size: int) -> list[Ints]:
    text.store.check(*(array for edits in text.originals.edits for array in (edits.numbers, edits.sizes)))
    return [bounds_of(edits.sizes[:, size].take(edits.numbers)) for edits in text.originals.edits]


def _line_breaks(text: StoredText, starts: Ints, ends: Ints) -> Ints:
    breaks = _all_line_breaks(text)
    between: Ints = breaks.searchsorted(ends.astype(breaks.dtype)) - breaks.searchsorted(starts.astype(breaks.dtype))
    return between


@remembered
def _all_line_breaks(text: StoredText) -> Ints:
    first, last = text.symbol_range(text.line_break)
    return np.sort(text.tree.suffixes[first:last])


def _letters_before(text: StoredText, positions: Ints) -> Ints:
    """The length of all the words before each position."""
    lengths, sums = _word_lengths(text)
    before: Ints = sums[positions // _WORDS_A_SUM]
    for block in slices(len(positions), _AT_ONCE):
        ends = positions[block, None]
        earlier = ends - ends % _WORDS_A_SUM + np.arange(_WORDS_A_SUM)
        before[block] += (lengths.take(text.tree.text.take(earlier, mode="clip")) * (earlier < ends)).sum(axis=1)
    return before


@remembered
def _word_lengths(text: StoredText) -> tuple[Ints, Ints]:
    """Of each symbol, and of all the text before every `_WORDS_A_SUM`th position."""
    lengths, symbols = np.fromiter(map(len, text.alphabet.spellings), np.int64), text.tree.text
    blocks = (lengths.take(symbols[block]) for block in slices(len(symbols), _WORDS_A_SUM * _AT_ONCE))
    sums = [np.add.reduceat(block, np.arange(0, len(block), _WORDS_A_SUM)) for block in blocks]
    return lengths, bounds_of(np.concatenate(sums))


def find_document(text: StoredText, wanted: int | str) -> int:
    """By its number; or by its id, or failing that its title."""
    if not isinstance(wanted, str):
        return whole_number(wanted, "the document's number", 0, len(text.ids) - 1)
    for kind, labels in (("id", text.ids), ("title", text.titles)):
        found = with_label(labels, wanted)
        if len(found) > 1:
            numbers = ", ".join(map(str, found[:5].tolist())) + ", ..." * (len(found) > 5)
            raise OptionError(f"{len(found):,} documents have the {kind} {wanted!r}; give a number: {numbers}")
        if len(found):
            return int(found[0])
    raise OptionError(f"no document has the id or title {wanted!r:.80}; give one, or a number below {len(text.ids):,}")


def with_label(strings: Strings, wanted: str) -> Ints:
    encoded = wanted.encode(errors="surrogatepass")
    found = np.flatnonzero(np.diff(strings.bounds) == len(encoded)) if encoded else np.zeros(0, np.int64)
    for offset, byte in enumerate(encoded if len(found) else b""):
        found = found[strings.data[strings.bounds[found] + offset] == byte]
    return found


def stored_documents(text: StoredText, numbers: Ints) -> Iterator[StoredDocument]:
    for block in slices(len(numbers), _AT_ONCE):
        some = numbers[block]
        spans = text.documents[some].tolist(), (text.documents[some + 1] - 1).tolist()
        columns = some.tolist(), map(text.originals.document, *spans), attributes_at(text, some)
        for number, own, attributes, *source in zip(*columns, *sources_of(text, some), strict=True):
            yield StoredDocument(number, own, text.titles[number], text.ids[number], attributes, *source)


def documents_as_read(text: StoredText) -> Iterator[Document]:
    """All of them as a reader gave them, for building again."""
    places = load_places(text.store)
    for each in stored_documents(text, np.arange(len(text.ids))):
        run = int(places.firsts.searchsorted(each.document, "right")) - 1
        place = each.file, each.line or 0, each.row or 0, run >= 0 and places.kinds.item(run) == KEPT_LINES
        yield Document(each.text, each.title, each.id, each.attributes, *place)

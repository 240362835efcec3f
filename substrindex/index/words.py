"""The text's segments, and each group's phrase."""

from typing import TYPE_CHECKING, NamedTuple

from substrindex.arrays import Floats, Ints
from substrindex.store import Store
from substrindex.words.segments import Segments, SegmentSequence
from substrindex.words.wholeness import Phrases

if TYPE_CHECKING:
    from substrindex.store.writer import Writer


class StoredSegments(NamedTuple):
    sequence: SegmentSequence
    examples: Ints
    """For each segment number, the start and length of one such segment."""
    is_function_word: Ints
    """For each segment number, 1 or 0."""


def save_segments(out: "Writer", segments: Segments) -> None:
    out.put("segments/numbers", segments.sequence.numbers)
    out.put("segments/bases", segments.sequence.bases)
    out.put("segments/ranks", segments.sequence.ranks)
    out.put("segments/examples", segments.examples)
    out.put("segments/glue", segments.glue)


def load_segments(store: Store) -> StoredSegments:
    sequence = SegmentSequence(store["segments/numbers"], store["segments/bases"], store["segments/ranks"])
    return StoredSegments(sequence, store["segments/examples"], store["segments/glue"])


def save_phrases(out: "Writer", phrases: Phrases, termhood: Floats) -> None:
    out.put("phrases/offsets", phrases.offsets)
    out.put("phrases/lengths", phrases.lengths)
    out.put("phrases/edges", phrases.edges)
    out.put("phrases/wholeness", phrases.wholeness)
    out.put("phrases/termhood", termhood)


def load_phrases(store: Store) -> tuple[Phrases, Floats]:
    """With each one's termhood."""
    phrases = Phrases(
        store["phrases/offsets"], store["phrases/lengths"], store["phrases/edges"], store["phrases/wholeness"]
    )
    return phrases, store["phrases/termhood"]

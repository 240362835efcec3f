"""The text's segments, and each group's phrase."""

from typing import TYPE_CHECKING

import numpy as np

from substrindex.arrays import Floats
from substrindex.store import Store
from substrindex.words.segments import Segments
from substrindex.words.sequence import Words, WordSequence
from substrindex.words.wholeness import Phrases

if TYPE_CHECKING:
    from substrindex.store.writer import Writer


def save_segments(out: "Writer", segments: Segments) -> None:
    out.put("segments/numbers", segments.sequence.numbers)
    out.put("segments/bases", segments.sequence.bases)
    out.put("segments/ranks", segments.sequence.ranks)
    out.put("segments/examples", segments.examples)
    out.put("segments/glue", segments.glue)


def load_segments(store: Store) -> Words:
    sequence = WordSequence(store["segments/numbers"], store["segments/bases"], store["segments/ranks"])
    counts = np.bincount(sequence.numbers, minlength=len(store["segments/glue"]))
    return Words(sequence, store["segments/examples"], counts, store["segments/glue"])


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

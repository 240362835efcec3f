"""The arrays of an open verb store."""

from bisect import bisect_left
from collections.abc import Iterable

import numpy as np

from substrindex.corpus.readers.files import StrPath
from substrindex.store import Store, Strings
from substrindex.verbs.blocks import StoredBlocks
from substrindex.verbs.matrix import PARTS, Matrix
from substrindex.verbs.options import Options
from substrindex.verbs.words import EXAMPLES


class Contents:
    def __init__(self, path: StrPath) -> None:
        store = Store(path, "verbs", copied=True)
        # A verb store is small enough to copy and check whole, so no damaged number ever serves as an index.
        store.verify()
        try:
            self.options = Options(**store.settings["options"])
            self.is_seeded = bool(store.settings["seeded"])
            self.verbs, self.nouns = store.strings("verbs"), store.strings("nouns")
            self.counts = _matrix(store, "counts", len(self.nouns))
            self.profiles = _matrix(store, "profiles", len(self.nouns))
            self.spellings = _matrix(store, "spellings", len(self.verbs))
            self.blocks = {method: StoredBlocks(store, method) for method in ("cocluster", "plsi")}
            self.nearest, self.divergences = store["plsi/nearest"], store["plsi/divergences"]
            self._example_cells, self._sentences = store["examples/cells"], store.strings("examples/sentences")
        except (KeyError, TypeError, ValueError):
            raise store.damaged("a part of it is missing") from None

    def verb_names(self, numbers: Iterable[int]) -> list[str]:
        return [self.verbs[number] for number in numbers]

    def noun_names(self, numbers: Iterable[int]) -> list[str]:
        return [self.nouns[number] for number in numbers]

    def examples(self, verbs: Iterable[int], nouns: Iterable[int]) -> list[str]:
        """Sentences of the first of these pairs to have any: one for each pair, before a second of the same."""
        if not len(self._example_cells):
            return []
        columns = np.fromiter(nouns, np.int64)
        cells = np.array([self.counts.places(verb, columns) for verb in verbs]).ravel()
        starts, ends = (np.searchsorted(self._example_cells, cells, side) for side in ("left", "right"))
        places = np.concatenate([(starts + nth)[starts + nth < ends] for nth in range(EXAMPLES)])
        return list(dict.fromkeys(self._sentences[place] for place in places[: 5 * EXAMPLES]))[:EXAMPLES]


def find(words: Strings, word: str) -> int | None:
    """The number of a word in a sorted list."""
    place = bisect_left(words, word)
    return place if place < len(words) and words[place] == word else None


def _matrix(store: Store, name: str, width: int) -> Matrix:
    bounds, columns, values = (store[f"{name}/{part}"] for part in PARTS)
    return Matrix(bounds, columns, values, width)

"""An opened index: the calls of all jobs on one file.

Each call checks its arguments in its job's `calls.py`, and leaves the work to a module beside that. The modules that a
one-off query does not need are imported where they are called.
"""

from pathlib import Path
from typing import Any, Self

import numpy as np

from substrindex.errors import StoreError
from substrindex.index.addition import Addition
from substrindex.query.corpus.calls import CorpusCalls
from substrindex.query.dictionaries.calls import DictionaryCalls
from substrindex.query.handle import guarded
from substrindex.query.stored_text import StoredText
from substrindex.query.strings.calls import StringCalls
from substrindex.query.text.calls import TextCalls
from substrindex.runtime.kernels import always_compiling

_WARM_UP_SYMBOLS = 100
_RESPELLED = "ｶﾞ㍿"
_UNSEEN = " \U0010fffd "


class Index(StringCalls, TextCalls, DictionaryCalls, CorpusCalls):
    """Answers for any string, from the file as it was when opened. Safe in threads, forks and pickles.

    Whatever depends on a view takes `view=`, and defaults to the index's first.
    """

    addition: Addition | None = None
    """Set on the index that `add` returns."""

    @guarded
    def warm_up(self) -> Self:
        """Do now what later calls would do on the way: read and check the file, and load or compile the kernels.

        No call waits for this, but until the kernels are loaded, rare strings and texts take several times as long.
        A server calls it once at start-up, before it forks.
        """
        self.store.check_all()
        text = self.stored_view().text
        phrases = text.spell(np.arange(min(len(text.groups.counts), 2)))
        stretch = "".join(phrases) if self.is_model else _stretch_of(text)
        strings = [*phrases, stretch, stretch + _UNSEEN + stretch]
        with always_compiling():
            for view in self.views:
                for string in strings:
                    (self.neighbors if self.is_model else self.query)(string, view=view)
                    self.annotate(string, view=view)
                self.cluster_ids(strings, view=view)
                self.cluster_ids(strings * 20, view=view)
            for string in (stretch, stretch, _RESPELLED):
                self.segment(string)
                self.annotate(string)
                self.class_features(string)
            list(self.segment_many(strings))
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self.path, self.build_id, True)


def _stretch_of(text: StoredText) -> str:
    """A string that occurs, and is too long to be stored."""
    longest = int(np.diff(text.documents).argmax())
    start, end = text.documents[longest : longest + 2].tolist()
    return text.decode(start, min(end - 1, start + _WARM_UP_SYMBOLS))


def _reopen(path: Path, build_id: str, exactly: bool = False) -> Index:
    """Saved models name this function. Not `exactly`, the index may have been added to, which keeps its classes."""
    index = Index(path)
    if index.build_id != build_id and (exactly or not index.descends_from(build_id)):
        raise StoreError(
            f"{path}: it was replaced after this object was pickled; restore that file, or open the new one"
        )
    return index

"""An opened index: the calls of all jobs on one file.

Each call checks its arguments in its job's `calls.py`, and leaves the work to a module beside that. The modules that a
one-off query does not need are imported where they are called.
"""

from pathlib import Path
from typing import Any

from substrindex.errors import StoreError
from substrindex.index.addition import Addition
from substrindex.query.corpus.calls import CorpusCalls
from substrindex.query.dictionaries.calls import DictionaryCalls
from substrindex.query.strings.calls import StringCalls
from substrindex.query.text.calls import TextCalls


class Index(StringCalls, TextCalls, CorpusCalls, DictionaryCalls):
    """Answers for any string, from the file as it was when opened. Safe in threads, forks and pickles.

    Whatever depends on a view takes `view=`, and defaults to the index's first.
    """

    addition: Addition | None = None
    """Set on the index that `add` returns."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self.path, self.build_id, True)


def _reopen(path: Path, build_id: str, exactly: bool = False) -> Index:
    """Saved models name this function. Not `exactly`, the index may have been added to, which keeps its classes."""
    index = Index(path)
    if index.build_id != build_id and (exactly or not index.descends_from(build_id)):
        raise StoreError(
            f"{path}: it was replaced after this object was pickled; restore that file, or open the new one"
        )
    return index

"""What an addition did, and what an index remembers so that `add` and saved models can recognise it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from substrindex.store import Store

if TYPE_CHECKING:
    from substrindex.store.writer import Writer


@dataclass(frozen=True)
class Addition:
    """What one call of `add` did. With no documents added, the file was not touched."""

    documents: int
    skipped: int
    """The documents that the index had already."""


def save_history(out: "Writer", sources: Iterable[int], before: Store | None = None) -> None:
    """sources: the digests of the files that were read. before: the index that they were added to."""
    out.history["sources"] = sorted({*sources, *(load_sources(before) if before else ())})
    if before:
        out.history["earlier_builds"] = [int(build, 16) for build in load_builds(before)]


def save_model_history(out: "Writer", index: Store) -> None:
    """A model descends from its index. The digests of the corpus's files stay behind."""
    out.history["earlier_builds"] = [int(build, 16) for build in load_builds(index)]


def load_sources(store: Store) -> set[int]:
    return set(store.history["sources"].tolist())


def load_builds(store: Store) -> list[str]:
    """Its build id before each addition, and now."""
    return [*(f"{build:016x}" for build in store.history["earlier_builds"].tolist()), store.build_id]

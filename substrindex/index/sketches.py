"""A model's sketches."""

from typing import TYPE_CHECKING

from substrindex.arrays import Ints
from substrindex.embedding.sketches import Sketches
from substrindex.store import Store

if TYPE_CHECKING:
    from substrindex.store.writer import Writer


def save_sketches(out: "Writer", hashes: Ints, of_views: dict[str, Sketches]) -> None:
    out.put("sketches", hashes)
    for view, sketches in of_views.items():
        out.put_all(sketches._asdict(), f"views/{view}/sketches/")


def load_sketches(store: Store, view: str) -> tuple[Ints, Sketches]:
    return store["sketches"], Sketches._make(store[f"views/{view}/sketches/{name}"] for name in Sketches._fields)

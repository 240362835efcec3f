"""What only a model has: its sketches, and the axes of its pooled vectors."""

from typing import TYPE_CHECKING

from substrindex.arrays import Floats, Ints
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


def save_text_axes(out: "Writer", view: str, axes: Floats) -> None:
    out.put(f"views/{view}/text_axes", axes)


def load_text_axes(store: Store, view: str) -> Floats:
    axes = store[f"views/{view}/text_axes"]
    store.check(axes)
    return axes

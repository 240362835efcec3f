"""Where the documents as they came differ from the text."""

from typing import TYPE_CHECKING

from substrindex.arrays import Ints
from substrindex.corpus.originals import Edits, Originals
from substrindex.store import Store

if TYPE_CHECKING:
    from substrindex.store.writer import Writer


def save_originals(out: "Writer", originals: Originals, respelled_symbols: Ints) -> None:
    for name, edits in originals._asdict().items():
        out.put_all(edits._asdict(), f"originals/{name}/")
    out.put("originals/symbols", respelled_symbols)


def load_originals(store: Store) -> Originals:
    return Originals(*(_load_edits(store, f"originals/{name}") for name in Originals._fields))


def _load_edits(store: Store, at: str) -> Edits:
    return Edits(store[f"{at}/positions"], store[f"{at}/numbers"], store.strings(f"{at}/texts"), store[f"{at}/sizes"])


def load_respelled_symbols(store: Store) -> Ints:
    return store["originals/symbols"]

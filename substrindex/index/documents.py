"""Where the documents lie in the text, and their labels."""

from typing import TYPE_CHECKING, NamedTuple

from substrindex.arrays import Ints
from substrindex.store import Store, Strings

if TYPE_CHECKING:
    from substrindex.store.writer import Writer


class Documents(NamedTuple):
    starts: Ints
    """Where each document starts, then the length of the text."""
    titles: Strings
    ids: Strings


def save_documents(out: "Writer", documents: Documents) -> None:
    out.put("documents/starts", documents.starts)
    out.put("documents/titles", documents.titles)
    out.put("documents/ids", documents.ids)


def load_documents(store: Store) -> Documents:
    return Documents(store["documents/starts"], store.strings("documents/titles"), store.strings("documents/ids"))

"""A fitted vectorizer, which is kept in one file with the index or model that it reads."""

from typing import TYPE_CHECKING, Any, NamedTuple

from substrindex.arrays import Array
from substrindex.store import Store

if TYPE_CHECKING:
    from substrindex.store.writer import Writer

_AT = "vectorizer/"


class Fitted(NamedTuple):
    kind: str
    """The name of its class."""
    values: dict[str, Any]
    arrays: dict[str, Array]


def save_fitted(out: "Writer", fitted: Fitted, model: Store) -> None:
    out.put_all({name: model[name] for name in model.checksums if not name.startswith(_AT)})
    out.put_all(fitted.arrays, _AT)
    out.settings |= model.settings | {"vectorizer": {"kind": fitted.kind, "values": fitted.values}}


def load_fitted(store: Store) -> Fitted | None:
    if not (stated := store.settings.get("vectorizer")):
        return None
    arrays = {name.removeprefix(_AT): store[name] for name in store.checksums if name.startswith(_AT)}
    store.check(*arrays.values())
    return Fitted(stated["kind"], stated["values"], {name: array.copy() for name, array in arrays.items()})

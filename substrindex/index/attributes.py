"""What is known of each document beside its text: its attributes, and its place in the user's files."""

from typing import TYPE_CHECKING

from substrindex.corpus.attributes import Attributes
from substrindex.corpus.places import Places
from substrindex.store import Store

if TYPE_CHECKING:
    from substrindex.store.writer import Writer


def save_attributes(out: "Writer", attributes: Attributes) -> None:
    out.put_all(attributes._asdict(), "attributes/")


def load_attributes(store: Store) -> Attributes:
    return Attributes(
        names=store.strings("attributes/names"),
        codes=store["attributes/codes"],
        values=store.strings("attributes/values"),
        fields=store["attributes/fields"],
        kinds=store["attributes/kinds"],
        keys=store["attributes/keys"],
    )


def save_places(out: "Writer", places: Places) -> None:
    out.put_all(places._asdict(), "places/")


def load_places(store: Store) -> Places:
    return Places(store["places/firsts"], store["places/kinds"], store.strings("places/files"), store["places/numbers"])

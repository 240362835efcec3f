"""The groups, as the suffix ranges of their representatives."""

from typing import TYPE_CHECKING

from substrindex.store import Store
from substrindex.suffixes.groups import Ranges

if TYPE_CHECKING:
    from substrindex.store.writer import Writer


def save_groups(out: "Writer", groups: Ranges) -> None:
    out.put("groups/firsts", groups.firsts)
    out.put("groups/counts", groups.counts)
    out.put("groups/lengths", groups.lengths)


def load_groups(store: Store) -> Ranges:
    return Ranges(store["groups/firsts"], store["groups/counts"], store["groups/lengths"])

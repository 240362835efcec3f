"""Dotted names: fields inside objects, and records inside a wrapper's lists."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

_SAMPLED_ITEMS, _DEEPEST = 20, 8


class Flat(dict[Any, Any]):
    """A record and those around it, with every field under its full dotted name."""

    scopes: tuple[str, ...] = ("",)
    """What a short name may leave out: the paths of the lists around the record, innermost first."""
    item: Mapping[Any, Any]
    """The record as it came."""


class Nesting:
    def __init__(self, text_fields: Iterable[str], attributes: Iterable[str]) -> None:
        self._texts = [name.strip().casefold() for name in text_fields]
        self._above_texts = {name[:at]: name for name in self._texts for at, mark in enumerate(name) if mark == "."}
        names = [*self._texts, *(name.strip().casefold() for name in attributes)]
        self.steps = {step for name in names for step in name.split(".")[:-1]}
        """The names of the objects worth opening. With none, every record is flat already."""

    def records(self, item: Mapping[Any, Any], outer: Flat | None = None, prefix: str = "") -> Iterator[Flat]:
        """The item, or if a text field leads through lists, each record in those."""
        flat = Flat(outer or ())
        flat.item, flat.scopes = item, (prefix, *(outer.scopes if outer is not None else ()))
        lists: list[tuple[str, list[Any]]] = []
        self._open(item, prefix, flat, lists)
        own_texts = [name for name in flat if str(name).strip().casefold() in self._texts] if lists else []
        if own_texts or not lists:
            yield flat
        for name in own_texts:  # Or each record below would count them again.
            del flat[name]
        for name, items in lists:
            for inner in items:
                yield from self.records(inner if isinstance(inner, Mapping) else {"": inner}, flat, name + ".")

    def _open(self, item: Mapping[Any, Any], prefix: str, flat: Flat, lists: list[tuple[str, list[Any]]]) -> None:
        for key, value in item.items():
            name = f"{prefix}{key}"
            if type(value) is str or name.rpartition(".")[2].strip().casefold() not in self.steps:
                flat[name] = value
            elif isinstance(value, Mapping):
                self._open(value, name + ".", flat, lists)
            elif (text_below := self._above_texts.get(name.casefold())) and isinstance(value, list):
                lists.append((name, value))
            elif text_below and value is None:
                flat[name + text_below[len(name) :]] = None
            else:
                flat[name] = value


def dotted_names(record: Mapping[Any, Any], depth: int = _DEEPEST) -> list[str]:
    """The names that reach the record's values, to offer in a refusal."""
    names: list[str] = []
    for key, value in record.items():
        items = islice(value, _SAMPLED_ITEMS) if isinstance(value, list) else [value]
        inner = [
            name for item in items if depth and isinstance(item, Mapping) for name in dotted_names(item, depth - 1)
        ]
        names += [f"{key}.{name}" for name in dict.fromkeys(inner)] or [str(key)]
    return names

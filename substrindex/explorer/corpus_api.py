"""What the API answers from an index's documents: lines, patterns, collocations and rates."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from substrindex.arguments import one_of
from substrindex.errors import LimitError
from substrindex.explorer.parameters import Json, Parameters
from substrindex.explorer.tables import Call, Table, page_of
from substrindex.query.corpus.patterns import looks_like_pattern
from substrindex.query.corpus.records import Hit, Listing, Rate
from substrindex.query.index import Index
from substrindex.query.records import Occurrence

_CONTEXT_WIDTH = {"char": 28, "word": 12}
_LINE_COLUMNS = ("before", "string", "after", "document", "id", "title", "file", "line", "row", "offset")
_COLLOCATION_COLUMNS = ("string", "count", "left", "right", "frequency", "log_dice", "log_likelihood", "mi")
_RATE_COLUMNS = ("value", "count", "per_million", "documents", "all_documents", "symbols", "keyness")
_USUAL_ROWS = 20
_MOST_LINES = 2_000_000
"""A download is made whole in memory."""
_MOST_CHARACTERS = 100_000
_TILDES = re.compile("[~～〜]")


class CorpusApi:
    def __init__(self, index: Index, info: Json) -> None:
        self._index = index
        self._width = _CONTEXT_WIDTH[info["options"]["unit"]]
        self._headings = {name: name + "_" * (name in _LINE_COLUMNS) for name in info["attributes"]}
        self._document = lru_cache(2)(index.document)  # A long one is read a stretch at a time.

    def calls(self) -> list[Call]:
        return [
            self.completions,
            self.syntax,
            self.side,
            self.concordance,
            self.search,
            self.collocations,
            self.attributes,
            self.selection,
            self.rates,
            self.document,
        ]

    def contexts(self, asked: Parameters, k: int) -> Json:
        """The part of a lookup that is read from the text."""
        string, lines = asked.string("q"), page_of(self.concordance(asked), asked)
        return self._index.sides(string, k, where=asked.where()).as_dict() | {
            "concordance": lines["concordance"],
            "selected": lines["total"],
            "like_pattern": looks_like_pattern(string),
        }

    def completions(self, asked: Parameters) -> Json:
        found = self._index.completions(asked.string("q"), asked.number("k", 8, 0, 50))
        return {"completions": [each._asdict() for each in found]}

    def syntax(self, asked: Parameters) -> Json:
        """Whether what was typed is meant as a pattern. A tilde is not, where the corpus has it so: 좋아요~ㅋ."""
        typed = asked.string("q")
        return {"pattern": looks_like_pattern(_TILDES.sub("", typed) if self._index.count(typed) else typed)}

    def side(self, asked: Parameters) -> Table:
        string = asked.string("q")
        one_of(name := asked.string("side"), "side", ("left", "right"))
        side = self._index.sides(string, self._index.count(string), where=asked.where())[name]
        return Table.of("symbols", ("string", "occurrences"), side.symbols)

    def concordance(self, asked: Parameters) -> Table:
        """As in the library, it is an even sample unless a `sort` or a `start` is given."""
        layout: Json = {
            "width": asked.number("width", self._width, 0, 200),
            "where": asked.where(),
            "sort": asked.choice("sort"),
            "near": asked.optional_string("near"),
            "within": asked.optional_number("within", 0, 1000),
        }
        lines: Callable[..., Listing[Occurrence]]
        if pattern := asked.optional_string("pattern"):
            lines = partial(self._index.matches, pattern, view=asked.choice("view"), **layout)
        else:
            lines = partial(self._index.concordance, asked.string("q"), whole=asked.flag("whole"), **layout)

        def between(start: int, stop: int | None) -> Listing[Occurrence]:
            if stop is not None:
                return lines(stop - start, start=start if asked.choice("start") else None)
            if lines(0).total > _MOST_LINES:
                raise LimitError(f"a download holds at most {_MOST_LINES:,} lines; add a filter, or search for more")
            return lines(None)

        def cells(line: Occurrence) -> Json:
            return vars(line) | {heading: line.attributes.get(name) for name, heading in self._headings.items()}

        columns = (*_LINE_COLUMNS, *self._headings.values())
        return Table("concordance", columns, between, usual_limit=_USUAL_ROWS, cells=cells)

    def search(self, asked: Parameters) -> Table:
        def slots(hit: Hit) -> Json:
            return {f"slot {number}": filler for number, filler in enumerate(hit.slots, 1)}

        def columns(hits: Sequence[Hit]) -> Sequence[str]:
            return ("count", "string", *(slots(hits[0]) if hits else ()), "anywhere")

        hits = partial(self._index.search, asked.string("pattern"), where=asked.where(), view=asked.choice("view"))
        return Table.ranked("hits", columns, hits, usual_limit=_USUAL_ROWS, cells=lambda hit: vars(hit) | slots(hit))

    def collocations(self, asked: Parameters) -> Table:
        options: Json = {name: value for name in ("side", "sort") if (value := asked.choice(name))}
        options |= {"window": asked.number("window", 3, 1), "min_count": asked.number("min_count", 2, 1)}
        options |= {"where": asked.where(), "whole": asked.flag("whole")}
        found = partial(self._index.collocations, asked.string("q"), **options)
        return Table.ranked("collocations", _COLLOCATION_COLUMNS, found, usual_limit=_USUAL_ROWS)

    def attributes(self, _: Parameters) -> Json:
        return {"attributes": [each.as_dict() for each in self._index.attributes()]}

    def selection(self, asked: Parameters) -> Json:
        return {"documents": self._index.rates("", where=asked.where())[0].all_documents}

    def rates(self, asked: Parameters) -> Table:
        def shown(rate: Rate) -> Json:
            # JavaScript would round a long number, such as a product's code.
            return vars(rate) | {"label": "" if rate.value is None else str(rate.value)}

        rates = self._index.rates(asked.string("q"), asked.string("by"), where=asked.where())
        return Table.of("rates", _RATE_COLUMNS, rates, shown=shown)

    def document(self, asked: Parameters) -> Json:
        """With `limit` characters of its text from `start`, and the `length` of the whole."""
        found = self._document(asked.number("number", 0, 0))
        start, limit = asked.number("start", 0, 0), asked.number("limit", _MOST_CHARACTERS, 0, _MOST_CHARACTERS)
        return vars(found) | {"text": found.text[start : start + limit], "length": len(found.text)}

"""What the API answers from an index. Each call reads its parameters, and asks the library."""

import threading
from collections import Counter
from functools import lru_cache, partial

from substrindex.arguments import one_of
from substrindex.errors import LimitError, OptionError
from substrindex.explorer.parameters import LONGEST_TEXT, Json, Parameters
from substrindex.explorer.reviews import REVIEWS, decided_rows, described
from substrindex.explorer.tables import Call, Table, page_of
from substrindex.query.index import Index
from substrindex.query.records import Occurrence, Term, plain

_CONTEXT_WIDTH = {"char": 28, "word": 12}
_FIRST_LINES = 20
_MOST_LINES = 2_000_000
"""A download is made whole in memory."""
_MAP_MEMBERS = 5
_MATCHED_MEMBERS = 20


class IndexApi:
    def __init__(self, index: Index) -> None:
        self._index = index
        # Whoever is given the address need not learn the machine's folders.
        self.info: Json = index.info().as_dict() | {"path": index.path.name}
        self.reviews = described("terms", index.path) | described("seeds", index.path)
        self._maps: dict[str, Json] = {}
        self._map_lock = threading.Lock()
        self._all_terms = lru_cache(4)(partial(index.terms, None))  # Counted at each visit, and then downloaded.

    def calls(self) -> list[Call]:
        return [
            self.completions,
            self.lookup,
            self.neighbors,
            self.side,
            self.concordance,
            self.cluster,
            self.matching_cluster,
            self.map,
            self.terms,
            self.expand,
            self.annotate,
        ]

    def completions(self, asked: Parameters) -> Json:
        return {"completions": plain(self._index.completions(asked.string("q"), asked.number("k", 8, 0, 50)))}

    def lookup(self, asked: Parameters) -> Json:
        """All that the page shows of a string, in one round trip."""
        index, string, k = self._index, asked.string("q"), asked.number("k", 10, 0, 100)
        return {
            "answers": [index.query(string, k, view=view).as_dict() for view in index.views],
            **index.sides(string, k).as_dict(),
            "concordance": page_of(self.concordance(asked), asked)["concordance"],
        }

    def neighbors(self, asked: Parameters) -> Table:
        found = self._index.neighbors(asked.string("q"), asked.number("k", 10, 0, 100), view=asked.choice("view"))
        return Table.of("neighbors", ("string", "similarity"), found)

    def side(self, asked: Parameters) -> Table:
        string = asked.string("q")
        one_of(name := asked.string("side"), "side", ("left", "right"))
        side = self._index.sides(string, self._index.count(string))[name]
        return Table.of("symbols", ("string", "occurrences"), side.symbols)

    def concordance(self, asked: Parameters) -> Table:
        string = asked.string("q")
        count = self._index.count(string)
        sample = partial(self._index.concordance, string, width=_CONTEXT_WIDTH[self.info["options"]["unit"]])

        def growing_sample(size: int | None) -> list[Occurrence]:
            """An even sample, then the new lines of ever larger ones, so that what was read stays where it is."""
            if (count if size is None else size) > _MOST_LINES:
                raise LimitError(f"a concordance holds at most {_MOST_LINES:,} lines; search for a longer string")
            if size is None or not asked.choice("start"):
                return sample(size)
            lines: dict[tuple[int, int], Occurrence] = {}
            goal = _FIRST_LINES
            while len(lines) < size:
                new = [line for line in sample(goal) if (line.document, line.offset) not in lines]
                room = min(goal - len(lines), len(new))
                spread = (new[nth * len(new) // room] for nth in range(room))
                lines |= {(line.document, line.offset): line for line in spread}
                if len(lines) < goal:
                    break
                goal *= 3
            return list(lines.values())[:size]

        columns = ("before", "string", "after", "document", "title", "id", "offset")
        return Table("concordance", columns, growing_sample, count, _FIRST_LINES)

    def cluster(self, asked: Parameters) -> Table:
        raw = bool(asked.number("raw", 0, 0, 1))
        members = partial(self._index.members, _cluster(asked), view=asked.choice("view"), raw=raw)
        return Table("members", ("string", "count", "similarity"), members)

    def matching_cluster(self, asked: Parameters) -> Json:
        """The cluster of `view` that has most of the typical members of a cluster of the view `from`."""
        members = partial(self._index.members, _cluster(asked), _MATCHED_MEMBERS, view=asked.string("from"))
        strings = [member.string for member in members() or members(raw=True)]
        votes = Counter(self._index.cluster_ids(strings, view=asked.choice("view")).tolist())
        return {"cluster": max(votes, key=votes.__getitem__, default=None)}

    def map(self, asked: Parameters) -> Json:
        view = self._index.stored_view(asked.choice("view")).name
        with self._map_lock:
            if view not in self._maps:
                places = self._index.cluster_map(view=view).tolist()
                clusters = zip(self._index.clusters(_MAP_MEMBERS, view=view), places, strict=True)
                placed = [each.as_dict() | {"x": round(x, 5), "y": round(y, 5)} for each, (x, y) in clusters]
                self._maps[view] = {"clusters": placed}
            return self._maps[view]

    def terms(self, asked: Parameters) -> Table:
        narrowing: Json = {
            "cluster": asked.optional_number("cluster", 0),
            "min_count": asked.number("min_count", 1, 1),
            "min_length": asked.number("min_length", 1, 1),
            "view": asked.choice("view"),
        }

        def first(size: int | None) -> list[Term]:
            return self._all_terms(**narrowing) if size is None else self._index.terms(size, **narrowing)

        return Table("terms", REVIEWS["terms"].columns, first)

    def expand(self, asked: Parameters) -> Table:
        given = {"y": asked.strings("seed"), "n": asked.strings("unlike")}
        for row in decided_rows(asked, REVIEWS["seeds"]):
            given[row["decision"]].append(str(row["string"]))
        if not given["y"]:
            raise OptionError("seed is missing; give one or more")
        k = asked.number("k", 20, 0, 100)
        found = self._index.expand(given["y"], k, unlike=given["n"], view=asked.choice("view"))
        rows = [each._asdict() | {"count": self._index.count(each.string)} for each in found]
        return Table.of("proposals", REVIEWS["seeds"].columns, rows)

    def annotate(self, asked: Parameters) -> Table:
        text, clusters = asked.string("text", LONGEST_TEXT), asked.optional_number("clusters", 1)
        phrases = self._index.annotate(text, view=asked.choice("view"), clusters=clusters)
        return Table.of("phrases", ("string", "start", "end", "cluster"), phrases, usual_limit=len(phrases))


def _cluster(asked: Parameters) -> int:
    number = asked.optional_number("cluster", 0)
    if number is None:
        raise OptionError("cluster is missing; give a cluster's number")
    return number

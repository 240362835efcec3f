"""What the API answers from an index. Each call reads its parameters, and asks the library."""

import threading
from collections import Counter
from functools import partial

from substrindex.errors import OptionError
from substrindex.explorer.corpus_api import CorpusApi
from substrindex.explorer.dictionary_api import DictionaryApi
from substrindex.explorer.parameters import LONGEST_TEXT, Json, Parameters
from substrindex.explorer.tables import Call, Table
from substrindex.query.index import Index
from substrindex.query.records import plain

_MAP_MEMBERS = 5
_MATCHED_MEMBERS = 20


class IndexApi:
    def __init__(self, index: Index) -> None:
        self._index = index
        # Whoever is given the address need not learn the machine's folders.
        self.info: Json = index.info().as_dict() | {"path": index.path.name, "model": index.is_model}
        self._dictionaries = DictionaryApi(index)
        self.reviews = self._dictionaries.reviews
        self._corpus = CorpusApi(index, self.info)
        self._maps: dict[str, Json] = {}
        self._map_lock = threading.Lock()

    def calls(self) -> list[Call]:
        return [
            *self._corpus.calls(),
            *self._dictionaries.calls(),
            self.lookup,
            self.neighbors,
            self.cluster,
            self.matching_cluster,
            self.map,
            self.annotate,
        ]

    def lookup(self, asked: Parameters) -> Json:
        """All that the page shows of a string, in one round trip."""
        index, string, k = self._index, asked.string("q"), asked.number("k", 10, 0, 100)
        if index.is_model:
            return {"answers": [self._without_text(string, k, view) for view in index.views]}
        answers = [index.query(string, k, view=view).as_dict() for view in index.views]
        return {"answers": answers} | self._corpus.contexts(asked, k)

    def _without_text(self, string: str, k: int, view: str) -> Json:
        """As much of `Index.query` as a model can tell."""
        index = self._index
        cluster = index.cluster_ids([string], view=view).item()
        return {
            "string": string,
            "view": view,
            "origin": index.origins([string], view=view)[0],
            "cluster": cluster,
            "neighbors": plain(index.neighbors(string, k, view=view)),
            "members": [member.string for member in index.members(cluster, k, view=view)],
        }

    def neighbors(self, asked: Parameters) -> Table:
        found = self._index.neighbors(asked.string("q"), asked.number("k", 10, 0, 100), view=asked.choice("view"))
        return Table.of("neighbors", ("string", "similarity"), found)

    def cluster(self, asked: Parameters) -> Table:
        options: Json = {"view": asked.choice("view"), "raw": asked.flag("raw"), "where": asked.where()}
        members = partial(self._index.members, _cluster(asked), **options)
        return Table.ranked("members", ("string", "count", "similarity"), members)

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

    def annotate(self, asked: Parameters) -> Table:
        text, clusters = asked.string("text", LONGEST_TEXT), asked.optional_number("clusters", 1)
        phrases = self._index.annotate(text, view=asked.choice("view"), clusters=clusters)
        return Table.of("phrases", ("string", "start", "end", "cluster"), phrases, usual_limit=len(phrases))


def _cluster(asked: Parameters) -> int:
    number = asked.optional_number("cluster", 0)
    if number is None:
        raise OptionError("cluster is missing; give a cluster's number")
    return number

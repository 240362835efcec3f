"""What a view says of one string."""

from substrindex.arrays import Floats
from substrindex.query.records import ORIGINS, Answer, Lookup, Neighbor, origin_number
from substrindex.query.stored_view import StoredView
from substrindex.query.strings.clusters import typical_strings
from substrindex.query.strings.features import features_of
from substrindex.query.strings.neighbors import nearest_groups, nearest_phrases
from substrindex.suffixes.groups import NO_GROUP


class Asked:
    """A string that is searched for once, and has its vector computed at most once."""

    def __init__(self, view: StoredView, string: str) -> None:
        self._view, self._string = view, string
        self._match = view.text.find(string)
        self._vector: Floats | None = None

    def vector(self) -> Floats:
        if self._vector is None:
            self._vector = self._view.vector_of(self._string, self._match)
        return self._vector

    def lookup(self) -> Lookup:
        view, match = self._view, self._match
        representative = view.text.usual_representative(match) if match.size else None
        group = None if match.group == NO_GROUP else match.group
        cluster = view.classify(self.vector()[None]).item() if group is None else view.labels.item(group)
        origin = ORIGINS[origin_number(group is not None, match.size > 0, cluster != view.unknown_cluster)]
        return Lookup(self._string, match.size, origin, group, representative, cluster)

    def neighbors(self, k: int, raw: bool, exact: bool) -> list[Neighbor]:
        if raw:
            return nearest_groups(self._view, self.vector(), k, self._match.group, exact)
        return nearest_phrases(self._view, self.vector(), k, [self._string], [self._match.group], exact)

    def answer(self, k: int, raw: bool, exact: bool) -> Answer:
        view, match, lookup = self._view, self._match, self.lookup()
        return Answer(
            **vars(lookup),
            view=view.name,
            extent=view.text.extent(match) if match.size else None,
            neighbors=self.neighbors(k, raw, exact),
            members=typical_strings(view, lookup.cluster, k, raw),
            features=features_of(view, match),
        )

"""The calls of an index that show its corpus."""

from substrindex.arguments import whole_number
from substrindex.query.checks import as_limit
from substrindex.query.handle import Handle, guarded
from substrindex.query.records import Occurrence


class CorpusCalls(Handle):
    @guarded
    def concordance(self, string: str, limit: int | None = 20, *, width: int = 20) -> list[Occurrence]:
        """Occurrences with `width` symbols on each side, in corpus order. A limit takes an even sample of them."""
        from substrindex.query.corpus.concordance import concordance_of

        text = self.stored_view().text
        return concordance_of(text, text.find(string), as_limit(limit, "limit"), whole_number(width, "width", 0))

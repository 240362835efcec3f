"""The calls of an index that read a running text."""

from collections.abc import Iterable, Iterator, Sequence

from substrindex.query.checks import as_granularities, as_strings, as_text
from substrindex.query.handle import Handle, guarded
from substrindex.query.records import Phrase

GRANULARITIES = (32, 128, 1000)
"""The numbers of clusters that class features use by default."""


class TextCalls(Handle):
    @guarded
    def segment(self, text: str) -> list[str]:
        """The words of a text, in its own characters, with its whitespace left out."""
        from substrindex.query.text.segmentation import spaced

        return spaced(self.stored_view().text, as_text(text)).split()

    @guarded
    def segment_many(self, texts: Iterable[str]) -> Iterator[list[str]]:
        """`segment` of each text in turn, on all cores and with no cost for each call."""
        from substrindex.query.text.segmentation import segment_many

        return segment_many(self.stored_view().text, as_strings(texts))

    @guarded
    def annotate(self, text: str, *, view: str | None = None, clusters: int | None = None) -> list[Phrase]:
        """The phrases that the text is made of, or under a word index its tokens, each with its cluster."""
        from substrindex.query.text.annotation import annotate

        return annotate(self.stored_view(view), as_text(text), clusters)

    @guarded
    def annotate_many(
        self, texts: Iterable[str], *, view: str | None = None, clusters: int | None = None
    ) -> Iterator[list[Phrase]]:
        """`annotate` of each text in turn, on all cores and with no cost for each call."""
        from substrindex.query.text.many_texts import annotate_many

        return annotate_many(self.stored_view(view), as_strings(texts), clusters)

    @guarded
    def class_features(
        self, text: str, *, view: str | None = None, clusters: int | Sequence[int] = GRANULARITIES
    ) -> list[dict[str, str]]:
        """CRF features for each character, or under a word index each token, from one view or by default from all.

        clusters: the granularities. One that is finer than a view's own gives way to that.
        """
        from substrindex.query.text.class_features import class_features

        views = list(map(self.stored_view, [view] if view else self.views))
        return class_features(views, as_text(text), as_granularities(clusters))

"""The text of a model, which is its vocabulary: each string stands there once, and is its own representative."""

from substrindex.query.stored_text import StoredText


class ModelText(StoredText):
    is_model = True

    def usual(self, start: int, end: int) -> str:
        return self.shown(start, end)

    def usual_in(self, first: int, count: int, offset: int, length: int) -> str:
        return super().usual_in(first, 1, offset, length)

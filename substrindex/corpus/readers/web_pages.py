"""HTML: the text that a browser shows, a line for each paragraph, heading, item or cell."""

import io
import re
from collections.abc import Iterator, Mapping
from itertools import chain, islice

from substrindex.corpus.documents import Document
from substrindex.corpus.readers.files import Line
from substrindex.corpus.readers.plain import split_paragraphs
from substrindex.corpus.readers.source import Source

_CHUNK = 1 << 16
_DEEPEST = 20_000  # At every stray end tag, the parser searches all the open ones.

_BLOCKS = re.compile(
    "address|article|aside|blockquote|body|button|caption|center|d[dlt]|details|dialog|div|fieldset|figcaption|figure"
    "|footer|form|h[1-6r]|header|legend|li|main|menu|nav|[ou]l|option|p|pre|section|summary|t[dhr]|table|textarea"
)
_UNSEEN = {"datalist", "desc", "iframe", "metadata", "noembed", "noscript", "script", "style", "template", "title"}
_RUBY = {"rp", "rt", "rtc"}
_NEVER_CLOSED = {"embed", "source", "track", "wbr"}  # The parser takes what follows these for their content.
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_SPACES = re.compile(r"[ \t\n\r\f]+")
_UNSPACED = "[\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff01-\uff9f]"
_WRAPPING = re.compile(rf"(?<={_UNSPACED})[ \t]*+\n[ \t\n]*+(?={_UNSPACED})")
_BREAK = "\0"  # Stands for a line break that is shown. The parser lets no NUL through.


def read_html(source: Source) -> Iterator[Document]:
    page = _Page(source)
    paragraphs = page.paragraphs()
    first = list(islice(paragraphs, 1))  # By then the title has gone by.
    return split_paragraphs(chain(first, paragraphs), source.documents, _collapsed(page.title) or source.title)


class _Page:
    """The target of lxml's parser, which calls `start`, `end`, `data` and `close` and builds no tree."""

    def __init__(self, source: Source) -> None:
        self.title = ""
        self._source = source
        self._open: list[tuple[str, bool, bool, bool]] = [("", False, False, False)]
        """Each tag, and whether its content is hidden, is ruby, and keeps its spaces."""
        self._pieces: list[str] = []
        self._finished: list[Line] = []
        self._line = self._line_of_tag = 1
        self._start = 0

    def paragraphs(self) -> Iterator[Line]:
        from lxml import etree

        parser = etree.HTMLParser(target=self, encoding="utf-8", huge_tree=True)
        parser.feed(b"<html>")  # Or it would wait for a few bytes, and fail on an empty file.
        was_ended = False
        for chunk in self._source.chunks(_CHUNK):
            if chunk.isspace() and (blank_lines := chunk.count("\n") - 1) > 0:
                self._line, chunk = self._line + blank_lines, "\n"
            for line in io.BytesIO(chunk.encode()):
                self._line += was_ended
                parser.feed(line)
                was_ended = line.endswith(b"\n")
            yield from self._finished
            self._finished.clear()
        parser.close()
        yield from self._finished

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._open) > _DEEPEST:
            raise self._source.error(self._line, f"over {_DEEPEST:,} tags are open; close them, or save it as text")
        _, hidden, ruby, kept = self._open[-1]
        if attributes and tag not in _NEVER_CLOSED:
            hidden |= "hidden" in attributes or bool(_NOT_DISPLAYED.search(attributes.get("style") or ""))
        ruby = tag in _RUBY or (ruby and tag != "rb")
        self._open.append((tag, hidden or tag in _UNSEEN, ruby, kept or tag in ("pre", "textarea")))
        self._at_tag(tag)
        if tag == "br" and not hidden:
            self._pieces.append(_BREAK)

    def end(self, tag: str) -> None:
        self._at_tag(tag)
        if len(self._open) > 1:
            self._open.pop()

    def data(self, text: str) -> None:
        tag, hidden, ruby, kept = self._open[-1]
        if tag == "title" and self._open[-2][0] in ("head", "html"):
            self.title += text
        elif not hidden and not ruby:
            if not self._start:
                shown = text.lstrip()
                self._line_of_tag += text.count("\n", 0, len(text) - len(shown))
                self._start = min(self._line_of_tag, self._line) if shown else 0
            self._pieces.append(text.replace("\n", _BREAK) if kept else text)

    def close(self) -> None:
        if self._start:
            lines = map(_collapsed, "".join(self._pieces).split(_BREAK))
            self._finished.append((self._start, "\n".join(lines).strip("\n")))
        self._pieces, self._start = [], 0

    def _at_tag(self, tag: str) -> None:
        self._line_of_tag = self._line
        if not self._open[-1][1] and _BLOCKS.fullmatch(tag):
            self.close()


def _collapsed(text: str) -> str:
    """A line break in the source is a space, except in scripts that have none. A soft hyphen is not shown."""
    return _SPACES.sub(" ", _WRAPPING.sub("", text) if "\n" in text else text).strip(" ").replace("\xad", "")

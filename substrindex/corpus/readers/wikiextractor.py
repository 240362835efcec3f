"""The output of wikiextractor. Its `<doc>` and JSON forms give the same documents."""

import re
from collections.abc import Iterator

from substrindex.corpus.documents import Document
from substrindex.corpus.readers.json_records import read_json_lines
from substrindex.corpus.readers.source import Source

_OPENING = re.compile(r'<doc id="(?P<id>[^"]*)".*? title="(?P<title>.*)">\s*')
# wikiextractor escapes these three alone. A full HTML unescape would also turn "&copy=1" in a URL into "©=1".
_ESCAPES = {"&lt;": "<", "&gt;": ">", "&amp;": "&"}
_ESCAPE = re.compile("|".join(_ESCAPES))
_LEFTOVER_TAG = re.compile(r"</?(?:templatestyles|ref|references|nowiki|noinclude|includeonly|onlyinclude)\b[^<>\n]*>")
_LINE_BREAK_TAG = re.compile(r"<br ?/?>", re.IGNORECASE)


def read_wikiextractor(source: Source) -> Iterator[Document]:
    articles = read_json_lines(source) if source.first_line.startswith("{") else _tagged_articles(source)
    for text, title, id_ in articles:
        without_tags = _LINE_BREAK_TAG.sub("\n", _LEFTOVER_TAG.sub("", _unescaped(text)))
        yield Document(without_tags.strip("\n"), _unescaped(title), id_)


def _tagged_articles(source: Source) -> Iterator[Document]:
    lines = source.lines()
    for number, line in lines:
        if not line.strip():
            continue
        opening = _OPENING.fullmatch(line)
        if not opening:
            raise source.error(number, "expected wikiextractor's <doc> tag; repair it, or name another --input-format")
        body = []
        for _, line in lines:
            if line.rstrip() == "</doc>" or _OPENING.fullmatch(line):
                break
            body.append(line)
        if line.rstrip() != "</doc>":
            raise source.error(number, "this <doc> has no </doc>; the file is cut short, so extract it again")
        if body and _unescaped(body[0]).strip() == _unescaped(opening["title"]):
            del body[0]
        yield Document("\n".join(body), opening["title"], opening["id"])


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: _ESCAPES[escape[0]], text)

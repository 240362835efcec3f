"""The output of wikiextractor. Its `<doc>` and JSON forms give the same documents."""

import re
from collections.abc import Iterator
from itertools import islice

from substrindex.corpus.documents import Document
from substrindex.corpus.readers.files import MOST_LINES
from substrindex.corpus.readers.json_records import read_json_lines
from substrindex.corpus.readers.source import Source

_OPENING = re.compile(r'<doc id="(?P<id>[^"]*)"(?: url="(?P<url>[^"]*)")?.*? title="(?P<title>.*)">\s*')
# wikiextractor escapes these three alone. A full HTML unescape would also turn "&copy=1" in a URL into "©=1".
_ESCAPES = {"&lt;": "<", "&gt;": ">", "&amp;": "&"}
_ESCAPE = re.compile("|".join(_ESCAPES))
_LEFTOVER_TAG = re.compile(r"</?(?:templatestyles|ref|references|nowiki|noinclude|includeonly|onlyinclude)\b[^<>\n]*>")
_LINE_BREAK_TAG = re.compile(r"<br ?/?>", re.IGNORECASE)


def read_wikiextractor(source: Source) -> Iterator[Document]:
    articles = read_json_lines(source) if source.first_line.startswith("{") else _tagged_articles(source)
    for article in articles:
        without_tags = _LINE_BREAK_TAG.sub("\n", _LEFTOVER_TAG.sub("", unescaped(article.text)))
        yield article._replace(text=without_tags.strip("\n"), title=_title(article.title))


def _tagged_articles(source: Source) -> Iterator[Document]:
    lines = source.lines()
    for number, line in lines:
        if not line.strip():
            continue
        opening = _OPENING.fullmatch(line)
        if not opening:
            raise source.error(number, "expected wikiextractor's <doc> tag; repair it, or name another --input-format")
        body = []
        for _, line in islice(lines, MOST_LINES):
            if line.rstrip() == "</doc>" or _OPENING.fullmatch(line):
                break
            body.append(line)
        if line.rstrip() != "</doc>":
            raise source.error(number, "this <doc> has no </doc>; the file is cut short, so extract it again")
        if body and _title(body[0]).strip() == _title(opening["title"]):
            del body[0]
        text, tag = "\n".join(body), opening.groupdict()
        yield Document(text, tag["title"], tag["id"], source.fields.attributes_in(tag), line=number)


def _title(escaped: str) -> str:
    """A title keeps the escapes of the dump's XML, which has one for quotes too."""
    return unescaped(escaped.replace("&quot;", '"'))


def unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda escape: _ESCAPES[escape[0]], text)

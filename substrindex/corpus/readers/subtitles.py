"""SubRip and WebVTT subtitles: what is on the screen, without numbers, times, styles or ruby."""

import re
from collections.abc import Iterator
from itertools import chain, islice, repeat

from substrindex.corpus.documents import Document
from substrindex.corpus.readers.files import MOST_LINES, Line
from substrindex.corpus.readers.plain import split_paragraphs
from substrindex.corpus.readers.source import Source

_TIMES = re.compile(r"\s*\d+:[\d:.,]+\s*-->")
_BROKEN_TIMES = re.compile(r"\s*\d+:\d\d:\d\d[,.]\d{3}(?!\s*-->)\W+\d+:\d\d:")
_NO_TEXT = re.compile(r"(?:NOTE|STYLE|REGION)\b|\s*$")
_RUBY = re.compile(r"<rt\b[^<>]*>[^<]*(?:</rt>)?")
_OVERRIDE = re.compile(r"\{\\[^{}]*\}")  # Such as {\pos(1,2)}, which players take over from SubStation.
_WORD_TIME = re.compile(r"<\d+:[\d:.]+>")


def read_subtitles(source: Source, kind: str) -> Iterator[Document]:
    return split_paragraphs(_cues(source, kind), source.documents, source.title)


def _cues(source: Source, kind: str) -> Iterator[Line]:
    import webvtt

    lines = [line for _, line in islice(source.lines(), MOST_LINES + 1)]
    if len(lines) > MOST_LINES:
        raise source.error(len(lines), f"subtitles may have up to {MOST_LINES:,} lines; split the file")
    above = next((at for at, line in enumerate(lines) if line.strip()), None)
    if above is None:
        return
    remedy = "repair it, or name another --input-format"
    try:
        parsed = webvtt.WebVTT.from_buffer(lines[above:], format=kind)
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError) as error:
        raise source.error(above + 1, f"not the start of .{kind} subtitles; {remedy}") from error
    for number, line in enumerate(lines, 1):
        if _BROKEN_TIMES.match(line):  # The parser would take it for more text of the cue before.
            raise source.error(number, f"expected --> between the times; {remedy}")
    passed_over: set[int] = set()
    for issue in parsed.parse_issues:
        first = above + issue.line
        if not issue.message.startswith("Cue without text") and not _NO_TEXT.match(issue.lines[0]):
            raise source.error(first, f"expected a cue with its times; {remedy}")
        passed_over.update(range(first, first + len(issue.lines)))
    starts = (number + 1 for number, line in enumerate(lines, 1) if _TIMES.match(line) and number not in passed_over)
    # Automatic captions time each word, and scroll: a cue begins with the line that ended the one before.
    scrolls = any(map(_WORD_TIME.search, lines))
    last = None
    for cue, start in zip(parsed.captions, chain(starts, repeat(0)), strict=False):
        is_new = bool(_WORD_TIME.search(cue.lines[0])) if cue.lines else False
        cue.lines = [_OVERRIDE.sub("", _RUBY.sub("", line)) for line in cue.lines]
        shown = [line.strip() for line in cue.text.split("\n") if line.strip()]
        new = shown[1:] if scrolls and not is_new and shown[:1] == [last] else shown
        if new:
            yield start, "\n".join(new)
            last = new[-1]

"""Times the readers of files at a usual size and at ten times that.

    python -m benchmarks readers [--rows 10000]

The text is the bundled sample's sentences, shuffled. A reader that grows linearly takes ten times as long.
"""

import argparse
import bz2
import json
import lzma
import random
import tarfile
import tempfile
import time
import zipfile
from collections.abc import Callable
from functools import partial
from io import BytesIO
from pathlib import Path

import docx
import openpyxl

import substrindex
from benchmarks.shared.measuring import header, row
from substrindex.corpus.readers.sample import sample_files
from substrindex.corpus.readers.word_lists import read_words

LINES_IN_A_MEMBER = 20


def write_workbook(path: Path, lines: list[str]) -> None:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append(["id", "rating", "text"])
    for number, line in enumerate(lines):
        sheet.append([number, number % 5, line])
    book.save(path)


def write_word_file(path: Path, lines: list[str]) -> None:
    document = docx.Document()
    last = document.add_paragraph()
    for line in lines:
        last.insert_paragraph_before(line)  # Appending searches the whole body each time.
    document.save(path)


def members(lines: list[str]) -> dict[str, bytes]:
    starts = range(0, len(lines), LINES_IN_A_MEMBER)
    return {f"{start}.txt": "\n".join(lines[start : start + LINES_IN_A_MEMBER]).encode() for start in starts}


def write_zip(path: Path, lines: list[str]) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members(lines).items():
            archive.writestr(name, content)


def write_tar(path: Path, lines: list[str]) -> None:
    with tarfile.open(path, "w:gz") as archive:
        for name, content in members(lines).items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, BytesIO(content))


def framed(each: str, start: str = "", pack: Callable[[bytes], bytes] = bytes) -> Callable[[Path, list[str]], object]:
    def write(path: Path, lines: list[str]) -> None:
        text = "".join(each.format(line=line, number=number) for number, line in enumerate(lines, 1))
        path.write_bytes(pack((start + text).encode()))

    return write


def write_wrapped(path: Path, lines: list[str], before: str = "") -> None:
    records = [{"post": {"rating": number % 5, "text": line}} for number, line in enumerate(lines)]
    content = json.dumps(records if before else {"records": records}, ensure_ascii=False, indent=1)
    path.write_text(before + content, encoding="utf-8")


def by_line(**options) -> Callable[[Path], int]:
    return lambda path: sum(1 for _ in substrindex.read(path, documents="line", **options))


READERS = {
    "plain.txt": (framed("{line}\n"), by_line()),
    "attributes.csv": (framed('{number},"{line}"\n', "rating,text\n"), by_line(attribute="rating")),
    "no header.csv": (framed('{number},"{line}"\n'), by_line(text_field="2")),
    "stray quotes.tsv": (framed('{line}"\t"{number}\n', "text\tid\n"), by_line()),
    "wrapped.json": (write_wrapped, by_line(text_field="records.post.text", attribute="post.rating")),
    "tweets.js": (partial(write_wrapped, before="window.YTD.tweets.part0 = "), by_line(text_field="post.text")),
    "survey.xlsx": (write_workbook, by_line(attribute="rating")),
    "report.docx": (write_word_file, by_line()),
    "page.html": (framed('<p class="a"><a href="#{number}">{line}</a></p>\n'), by_line()),
    "film.srt": (framed("{number}\n00:00:01,000 --> 00:00:02,000\n{line}\n\n"), by_line()),
    "film.vtt": (framed("00:01.000 --> 00:02.000\n{line}\n\n", "WEBVTT\n\n"), by_line()),
    "folder.zip": (write_zip, by_line()),
    "folder.tar.gz": (write_tar, by_line()),
    "plain.txt.bz2": (framed("{line}\n", pack=bz2.compress), by_line()),
    "plain.txt.xz": (framed("{line}\n", pack=partial(lzma.compress, preset=0)), by_line()),
    "dictionary.txt": (framed("{number}{line:.4} {number} n\n"), lambda path: len(read_words(path))),
}


def sentences(number: int) -> list[str]:
    """Each joins two halves at random, or archives would compress as no real text does."""
    text = "".join(document.text for document in substrindex.read(*sample_files()))
    whole = ["".join(filter(str.isalnum, sentence)) for sentence in text.split("。")]
    choose = partial(random.Random(0).choice, [sentence for sentence in whole if sentence])
    return [f"{choose()[:20]}、{choose()[-20:]}。" for _ in range(number)]


def cpu_seconds(read: Callable[[Path], int], path: Path, expected: int) -> float:
    times = []
    for _ in range(2):  # The first may import a library.
        started = time.process_time()
        if (found := read(path)) != expected:
            raise SystemExit(f"{path.name}: read {found:,} of {expected:,}")
        times.append(time.process_time() - started)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rows", type=int, default=10_000)
    sizes = [parser.parse_args().rows * times for times in (1, 10)]
    lines = sentences(sizes[1])
    header("file", *(f"CPU ms, {size:,} rows" for size in sizes), "times as long")
    with tempfile.TemporaryDirectory() as folder:
        for name, (write, read) in READERS.items():
            seconds = []
            for size in sizes:
                write(path := Path(folder) / name, lines[:size])
                seconds.append(cpu_seconds(read, path, size))
            row(name, *(round(1000 * each) for each in seconds), seconds[1] / seconds[0])


if __name__ == "__main__":
    main()

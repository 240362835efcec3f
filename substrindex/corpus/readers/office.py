"""What .xlsx and .docx share: they are zip files of XML, whose size is checked before a library parses any of it."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, TypeVar
from zipfile import ZipFile

from substrindex.corpus.readers.archives import checked_zip
from substrindex.corpus.readers.expansion import MOST_HELD, Allowance
from substrindex.corpus.readers.files import OLD_OFFICE_SIGNATURE, Member, StrPath, damaged, name_of, open_seekable
from substrindex.errors import InputError, SubstrindexError

T = TypeVar("T")

MOST_MARKUP = 2_000_000
"""Tags and attributes held at once. Each takes a hundred bytes or two, and a page of Word has about a thousand."""
_BLOCK = 1 << 16
_NEVER_LOADED = ("xl/calcChain", "xl/comments", "xl/drawings/", "xl/externalLinks/", "xl/pivotCache/")


@contextmanager
def open_package(
    path: StrPath, save_as: str, streamed: tuple[bytes, ...] = ()
) -> Iterator[tuple[IO[bytes], Allowance]]:
    """`streamed` holds the end tags at which the library lets go of what it has parsed."""
    remedy = f"save it as {save_as}"
    with open_seekable(path) as stream:
        if stream.read(len(OLD_OFFICE_SIGNATURE)) == OLD_OFFICE_SIGNATURE:
            raise InputError(f"{name_of(path)}: it has a password, or is in Office's old format; {remedy}")
        outer = path.allowance if isinstance(path, Member) else None
        allowance = Allowance(name_of(path), stream.seek(0, io.SEEK_END), remedy, outer)
        with checked_zip(path, stream, allowance, remedy) as package:
            if not parsed(path, lambda: _fits_in_memory(package, streamed)):
                raise InputError(
                    f"{name_of(path)}: reading it would pass the limit of {MOST_MARKUP:,} tags and attributes"
                    f" or {MOST_HELD >> 20} MB held at once; {remedy}"
                )
        yield stream, allowance


def _fits_in_memory(package: ZipFile, streamed: tuple[bytes, ...]) -> bool:
    markup = size = 0
    for entry in package.infolist():
        if streamed and entry.filename.startswith(_NEVER_LOADED):
            continue
        with package.open(entry) as part:
            block = part.read(_BLOCK)
            is_xml = block.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1] in (b"<", b"")
            if not is_xml and streamed:
                continue  # A workbook's pictures are not loaded.
            before = markup, size
            while block:
                if any(end in block for end in streamed):
                    markup, size = before
                markup, size = markup + is_xml * (block.count(b"<") + block.count(b"=")), size + len(block)
                if markup > MOST_MARKUP or size > MOST_HELD:
                    return False
                block = part.read(_BLOCK)
    return True


def parsed(path: StrPath, parse: Callable[[], T]) -> T:
    """The libraries raise anything at a damaged file, and warn of features that they could not write back."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return parse()
    except (MemoryError, SubstrindexError):
        raise
    except Exception as error:
        raise damaged(path, error) from error

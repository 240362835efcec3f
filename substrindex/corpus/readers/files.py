"""Opens a file or stdin, decompressed and decoded. Whatever goes wrong in reading becomes an InputError."""

import codecs
import io
import lzma
import os
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from importlib import import_module
from itertools import repeat
from pathlib import Path
from typing import TextIO, cast

from substrindex.errors import InputError

StrPath = str | os.PathLike[str]
Line = tuple[int, str]
"""Its number, from 1, and its text."""

STDIN = Path("-")
BOM = "\ufeff"
MOST_LINES = 1_000_000
"""Of a cell or an article, which is held whole."""

# The zstandard package takes a cut file for a whole one; the standard library's module and its backport do not.
_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_DECOMPRESSORS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": _ZSTD}
_CONTAINERS = {".7z", ".doc", ".docx", ".ods", ".pdf", ".tar", ".tgz", ".xls", ".xlsx", ".zip"}

# What people mean by these names: Windows puts a BOM before UTF-8, and ① and ㈱ into Shift_JIS.
_SUPERSETS = {"utf-8": "utf-8-sig", "shift_jis": "cp932"}
_ASCII_AS_UTF16 = re.compile(rb"(?:[^\0]\0){8}|(?:\0[^\0]){8}")
_LONGEST_COMPARED = 1 << 16


def name_of(path: StrPath) -> str:
    """How messages name the file."""
    return "stdin" if Path(path) == STDIN else os.fspath(path)


def storable(name: StrPath) -> str:
    """A name in another encoding than the system's holds surrogates, which no index can store."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")


def error_at(path: StrPath, line_number: int, problem: str) -> InputError:
    return InputError(f"{name_of(path)}, line {line_number}: {problem}")


def suffix_of(path: StrPath) -> str:
    """The suffix that tells what the file holds: `.csv` for `a.CSV.gz`."""
    name = Path(Path(path).name.lower())
    return Path(name.stem).suffix if name.suffix in _DECOMPRESSORS else name.suffix


@contextmanager
def open_binary(path: StrPath) -> Iterator[io.BufferedReader]:
    """The bytes of a file, decompressed by its suffix, or of stdin for "-"."""
    if suffix_of(path) in _CONTAINERS:
        raise InputError(f"{path}: {suffix_of(path)} files are not read; unpack it, or save it as text or CSV")
    decompressor = _DECOMPRESSORS.get(Path(path).suffix.lower())
    module = import_module(decompressor or "io")
    try:
        with nullcontext(sys.stdin.buffer) if Path(path) == STDIN else module.open(path, "rb") as stream:
            # A second buffer over a pipe would wait to be full before it gave a line.
            yield stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(cast(io.RawIOBase, stream))
    except BrokenPipeError:
        raise  # From writing results inside the block.
    except (OSError, EOFError, zlib.error, lzma.LZMAError, getattr(module, "ZstdError", EOFError)) as error:
        if isinstance(error, OSError) and error.errno:
            raise unreadable(path, error) from error
        raise InputError(
            f"{name_of(path)}: cut short, damaged or not what its suffix says ({error}); copy it again, or rename it"
        ) from error


def unreadable(path: StrPath, error: OSError) -> InputError:
    return InputError(f"{name_of(path)}: cannot be read ({error.strerror}); check the path and its permissions")


@contextmanager
def open_text(path: StrPath, encoding: str | None = None) -> Iterator[TextIO]:
    """The text of a file or of stdin, with every line end as a newline. The default encoding is UTF-8."""
    codec = _codec(path, encoding or "utf-8")
    try:
        with _decoded(path, codec, "strict") as stream:
            if encoding is None:
                _refuse_utf16(path, stream.buffer.peek())
            elif codec.endswith(("-le", "-be")) and stream.buffer.peek().startswith(mark := BOM.encode(codec)):
                stream.buffer.read(len(mark))
            yield stream
    except UnicodeEncodeError:
        raise  # From writing results inside the block.
    except UnicodeError as error:
        raise InputError(
            f"{name_of(path)}{_place_of(error, path, codec)}: not {encoding or 'UTF-8'} text; if it is text, "
            "name its encoding with --encoding, such as shift_jis, euc-jp, utf-16 or utf-16-le"
        ) from error


def read_lines(path: StrPath, encoding: str | None = None) -> Iterator[tuple[int, str]]:
    """Each line's number, from 1, and the line without its end."""
    with open_text(path, encoding) as stream:
        yield from numbered(stream)


def numbered(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Lines without their ends, and without the BOMs that joining files with `cat` leaves at their starts."""
    return enumerate(map(str.removeprefix, map(str.removesuffix, lines, repeat("\n")), repeat(BOM)), 1)


def _codec(path: StrPath, encoding: str) -> str:
    try:
        "a".encode(encoding)  # Unlike a lookup, this also refuses codecs that are not for text, such as hex.
    except (LookupError, ValueError):
        raise InputError(
            f"{name_of(path)}: unknown encoding {encoding!r}; give --encoding a name such as utf-8, shift_jis or utf-16"
        ) from None
    name = codecs.lookup(encoding).name
    return _SUPERSETS.get(name, name)


@contextmanager
def _decoded(path: StrPath, codec: str, errors: str) -> "Iterator[io.TextIOWrapper[io.BufferedReader]]":
    with open_binary(path) as binary:
        stream = io.TextIOWrapper(binary, codec, errors)
        try:
            yield stream
        finally:
            stream.detach()  # Or it would close stdin.


def _refuse_utf16(path: StrPath, head: bytes) -> None:
    """Without a BOM, ASCII and kana in UTF-16 are also valid UTF-8. One NUL proves nothing: it is a symbol too."""
    if len(head) % 2 or b"\0" not in head:
        return
    for codec in ("utf-16-le", "utf-16-be"):
        if 0 < head.count(b"\n") == head.decode(codec, "ignore").count("\n") or _ASCII_AS_UTF16.match(head):
            raise error_at(
                path, 1, "looks like UTF-16; pass --encoding utf-16, utf-16-le or utf-16-be, or utf-8 if it is not"
            )


def _place_of(error: UnicodeError, path: StrPath, codec: str) -> str:
    """The decoder knows only its chunk, so a file is read again for the line. A pipe cannot be."""
    if not isinstance(error, UnicodeDecodeError) or "BOM" in error.reason:
        return ", line 1"
    if Path(path) != STDIN and Path(path).is_file():
        with (
            suppress(UnicodeError),  # UTF-16 with no BOM fails whatever is done with errors.
            _decoded(path, codec, "replace") as marked,
            _decoded(path, codec, "ignore") as unmarked,
        ):
            number = 1
            while start := marked.readline(_LONGEST_COMPARED):
                if start != unmarked.readline(_LONGEST_COMPARED):
                    return f", line {number}"
                number += start.endswith("\n")
    before = error.object[: error.start].decode(error.encoding, "ignore")[-20:]
    return f", byte 0x{error.object[error.start]:02x}" + (f" after {before!r}" if before else "")

"""Opens a file or stdin, decompressed and decoded. Whatever goes wrong in reading becomes an InputError."""

import codecs
import io
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import repeat
from pathlib import Path
from typing import IO, TextIO, cast

from substrindex.corpus.readers import compression
from substrindex.corpus.readers.expansion import MOST_HELD, Allowance, Metered
from substrindex.errors import InputError

StrPath = str | os.PathLike[str]
Line = tuple[int, str]
"""Its number, from 1, and its text."""

STDIN = Path("-")
BOM = "\ufeff"
MOST_LINES = 1_000_000
"""Of a cell or an article, which is held whole."""

OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
ISO_2022 = re.compile(r"\x1b(?:\$[B@]|\$\)C|\(I)")
"""Its text is all ASCII bytes, and so valid UTF-8."""
NOT_ISO_2022 = "looks like ISO-2022-JP; pass --encoding iso-2022-jp or iso-2022-kr, or utf-8 if it is not"

_DAMAGE = (OSError, EOFError, zlib.error, compression.DamageError)
_TARS = (".tgz", ".tbz", ".tbz2", ".txz")
_PARQUET_NAME = re.compile(r".*\.parquet\.(?:snappy|br|brotli|lz4)")  # These name the codec inside the file.
_AS_TEXT = "save it as plain text"
_NOT_READ = {
    ".pdf": "take out its text first, as pdftotext does",
    **dict.fromkeys([".doc", ".odt", ".rtf"], "save it as .docx or plain text"),
    **dict.fromkeys([".ods", ".xls", ".xlsb"], "save it as .xlsx or CSV"),
    **dict.fromkeys([".epub", ".mht", ".mhtml", ".ppt", ".pptx"], _AS_TEXT),
    **dict.fromkeys([".7z", ".lzh", ".rar"], "unpack it"),
}
_SIGNATURES = {
    b"%PDF-": f"PDF is not read; {_NOT_READ['.pdf']}",
    b"{\\rtf": f"RTF is not read; {_NOT_READ['.rtf']}",
    OLD_OFFICE_SIGNATURE: "Office's old formats are not read; save it as .xlsx, .docx, CSV or plain text",
    b"PK\3\4": f"a zip or office file, where text is expected; give a corpus its suffix, or {_AS_TEXT}",
    b"PAR1\x15": "Parquet, where text is expected; for a corpus, pass --input-format parquet",
    b"\x1f\x8b": "gzip, where text is expected; end its name with .gz, or decompress it",
}
_TAR_SIGNATURE = re.compile(rb".{257}ustar[\0 ]", re.DOTALL)

# What people mean by these names: Windows puts a BOM before UTF-8, ① and ㈱ into Shift_JIS, and 똠 into EUC-KR.
_SUPERSETS = {
    "utf-8": "utf-8-sig",
    "shift_jis": "cp932",
    "iso2022_jp": "iso2022_jp_ext",
    "euc_kr": "cp949",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "big5": "cp950",
    "tis-620": "cp874",
}
_ENCODINGS = (
    "shift_jis or euc-jp (Japanese), gb18030 or big5 (Chinese), cp949 (Korean), tis-620 (Thai), cp1252 (Western), "
    "utf-16 or utf-16-le"
)
_SURELY_UTF8 = re.compile(rb"\xef\xbb\xbf|(?:[\0-\x7f]*+[\xe0-\xef][\x80-\xbf]{2}){16}")
_ASCII_AS_UTF16 = re.compile(rb"(?:[^\0]\0){8}|(?:\0[^\0]){8}")
_LONGEST_COMPARED = 1 << 16


@dataclass(frozen=True)
class Member:
    """A file in an archive. It goes wherever a path does."""

    path: Path
    """The archive's, and then its own."""
    open: Callable[[], IO[bytes]]
    allowance: Allowance
    opens_again: bool = True

    def __fspath__(self) -> str:
        return str(self.path)


def name_of(path: StrPath) -> str:
    """How messages name the file."""
    return "stdin" if Path(path) == STDIN else os.fspath(path)


def storable(name: StrPath) -> str:
    """A name in another encoding than the system's holds surrogates, which no index can store."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")


def title_of(path: StrPath) -> str:
    return "" if Path(path) == STDIN else storable(Path(path).name)


def error_at(path: StrPath, line_number: int, problem: str) -> InputError:
    return InputError(f"{name_of(path)}, line {line_number}: {problem}")


def suffix_of(path: StrPath) -> str:
    """The suffix that tells what the file holds: `.csv` for `a.CSV.gz`."""
    name = Path(Path(path).name.lower())
    if name.suffix in _TARS:
        return ".tar"
    is_wrapped = name.suffix in compression.MODULES or _PARQUET_NAME.fullmatch(name.name)
    return Path(name.stem).suffix if is_wrapped else name.suffix


@contextmanager
def open_binary(path: StrPath) -> Iterator[io.BufferedReader]:
    """The bytes of a file, decompressed by its suffix, or of stdin for "-"."""
    if remedy := _NOT_READ.get(suffix_of(path)):
        raise InputError(f"{name_of(path)}: {suffix_of(path)} files are not read; {remedy}")
    suffix = Path(path).suffix.lower()
    try:
        with ExitStack() as stack:
            if Path(path) == STDIN:
                stream = _buffered(sys.stdin.buffer)
            else:
                stream = _buffered(stack.enter_context(_opened(path)))
            # pandas suggests the name df.parquet.gzip for a file that is compressed only inside.
            if suffix in compression.MODULES and not stream.peek().startswith(b"PAR1"):
                unpacked = stack.enter_context(compression.decompressed(stream, suffix))
                stream = _buffered(Metered(unpacked, path.allowance) if isinstance(path, Member) else unpacked)
            yield stream
    except BrokenPipeError:
        raise  # From writing results inside the block.
    except Exception as error:
        if isinstance(error, OSError) and error.errno:
            raise unreadable(path, error) from error
        # The last two are known by their modules, which take long to import.
        if isinstance(error, _DAMAGE) or type(error).__module__ in ("tarfile", "zipfile"):
            raise damaged(path, error) from error
        raise


@contextmanager
def open_seekable(path: StrPath) -> Iterator[IO[bytes]]:
    """For a format whose table of contents is at the end. What cannot go back from there is held in memory."""
    with open_binary(path) as stream:
        if isinstance(stream.raw, io.FileIO | io.BytesIO) and stream.seekable():
            yield stream
            return
        held = io.BytesIO()
        while block := stream.read(1 << 20):
            if held.write(block) and held.tell() > MOST_HELD:
                limit = f"in a pipe, an archive or a compressed file it may have up to {MOST_HELD >> 20} MB"
                raise InputError(f"{name_of(path)}: {limit}; save it as a file of its own")
        held.seek(0)
        yield held


def _opened(path: StrPath) -> IO[bytes]:
    return path.open() if isinstance(path, Member) else Path(path).open("rb")


def _buffered(stream: IO[bytes] | io.RawIOBase) -> io.BufferedReader:
    """A second buffer over a pipe would wait to be full before it gave a line."""
    return stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(cast(io.RawIOBase, stream))


def damaged(path: StrPath, cause: object) -> InputError:
    brief = str(cause).partition("\n")[0][:100]
    return InputError(
        f"{name_of(path)}: cut short, damaged or not what its suffix says ({brief}); copy it again, or rename it"
    )


def unreadable(path: StrPath, error: OSError) -> InputError:
    return InputError(f"{name_of(path)}: cannot be read ({error.strerror}); check the path and its permissions")


@contextmanager
def open_text(path: StrPath, encoding: str | None = None) -> Iterator[TextIO]:
    """The text of a file or of stdin, with every line end as a newline. The default encoding is UTF-8."""
    codec = _codec(path, encoding or "utf-8")
    try:
        with _decoded(path, codec, _WITH_EURO if codec == "gb18030" else "strict") as stream:
            _refuse_by_start(path, stream.buffer.peek(), encoding, codec)
            if codec.endswith(("-le", "-be")) and stream.buffer.peek().startswith(mark := BOM.encode(codec)):
                stream.buffer.read(len(mark))
            yield stream
    except UnicodeEncodeError:
        raise  # From writing results inside the block.
    except UnicodeError as error:
        raise InputError(
            f"{name_of(path)}{_place_of(error, path, codec)}: not {encoding or 'UTF-8'} text; if it is text, "
            f"name its encoding with --encoding, such as {_ENCODINGS}"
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


def _euro(error: UnicodeError) -> tuple[str, int]:
    """Windows has this one byte in its GBK, and Python has not."""
    if isinstance(error, UnicodeDecodeError) and error.object[error.start] == 0x80:
        return "€", error.start + 1
    raise error


_WITH_EURO = "substrindex-euro"
codecs.register_error(_WITH_EURO, _euro)


def _refuse_by_start(path: StrPath, head: bytes, encoding: str | None, codec: str) -> None:
    """What would decode without an error, or with one that hides the cause."""
    for signature, problem in _SIGNATURES.items():
        if head.removeprefix(codecs.BOM_UTF8).startswith(signature):
            raise InputError(f"{name_of(path)}: {problem}")
    if _TAR_SIGNATURE.match(head):
        raise InputError(
            f"{name_of(path)}: a tar archive, where text is expected; end its name with .tar, or unpack it"
        )
    if encoding is None:
        _refuse_utf16(path, head)
        if head.isascii() and (escape := ISO_2022.search(head.decode())):
            raise error_at(path, head.count(b"\n", 0, escape.start()) + 1, NOT_ISO_2022)
    elif codec != "utf-8-sig" and _SURELY_UTF8.match(head):
        raise error_at(path, 1, f"UTF-8 text, not {encoding}; read it without --encoding, or save all the files alike")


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
    if path.opens_again if isinstance(path, Member) else Path(path) != STDIN and Path(path).is_file():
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

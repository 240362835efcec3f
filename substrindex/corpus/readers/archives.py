"""The files in a .zip or .tar, as in a folder. Nothing is unpacked to disk."""

import io
import os
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from stat import S_ISLNK
from typing import IO, Self, cast

from substrindex.corpus.readers.compression import DamageError
from substrindex.corpus.readers.expansion import Allowance, Metered
from substrindex.corpus.readers.files import Member, StrPath, damaged, name_of, open_binary, open_seekable, suffix_of
from substrindex.corpus.readers.folders import is_left_out, name_order
from substrindex.errors import InputError

_REMEDY = "unpack it and name the folder"
_MOST_SORTED = 64 << 20
"""A compressed tar cannot be read out of order, so sorting its files means holding them."""
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


def members(path: Path, encoding: str | None) -> Iterator[Member]:
    """Each must be read before the next is asked for."""
    allowance = Allowance(name_of(path), path.stat().st_size, _REMEDY)
    found = False
    for member in (_zipped if suffix_of(path) == ".zip" else _tarred)(path, encoding, allowance):
        found = True
        yield member
    if not found:
        raise InputError(f"{path}: the archive holds no files to read; hidden files, links and indexes are left out")


def checked_zip(path: StrPath, stream: IO[bytes], allowance: Allowance, remedy: str) -> zipfile.ZipFile:
    """zipfile gives no more of a file than its entry declares, so the entries tell the size beforehand."""
    try:
        archive = zipfile.ZipFile(stream)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise damaged(path, error) from error
    for entry in archive.infolist():
        if entry.flag_bits & _ENCRYPTED:
            raise InputError(f"{name_of(path)}: it has a password; {remedy}")
        # zipfile cannot decompress the other methods a little at a time.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(f"{name_of(path)}: its compression method is not the usual one, deflate; {remedy}")
        allowance.spend(entry.file_size)
    return archive


def _zipped(path: Path, encoding: str | None, allowance: Allowance) -> Iterator[Member]:
    with open_seekable(path) as stream, checked_zip(path, stream, allowance, _REMEDY) as archive:
        found = []
        for entry in archive.infolist():
            name = entry.filename if entry.flag_bits & _UTF8_NAME else _name(entry.filename.encode("cp437"), encoding)
            name = name.replace("\\", "/")  # As some Windows programs write them.
            if not name.endswith("/") and not S_ISLNK(entry.external_attr >> 16) and (inner := _inside(path, name)):
                found.append(Member(inner, partial(_open_entry, archive, entry), allowance))
        yield from sorted(found, key=_order)


def _open_entry(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(entry)
    except (NotImplementedError, ValueError) as error:
        raise DamageError(error) from error


class _StrictHeader(tarfile.TarInfo):
    """tarfile takes a damaged header, and a file cut between two members, for the end of the archive."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        was_closed = vars(archive).pop("at_end_mark", False)
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            kind = type(error).__name__
            if kind == "EOFHeaderError":
                vars(archive)["at_end_mark"] = True
            elif not (kind == "EmptyHeaderError" and was_closed):
                raise DamageError(error) from error
            raise


def _tarred(path: Path, encoding: str | None, allowance: Allowance) -> Iterator[Member]:
    held: list[Member] = []
    size = 0
    with open_binary(path) as stream:
        # Headers and padding take room that no member declares.
        metered = cast(IO[bytes], Metered(stream, Allowance(name_of(path), path.stat().st_size, _REMEDY)))
        with tarfile.open(fileobj=metered, mode="r|", tarinfo=_StrictHeader, ignore_zeros=True) as archive:
            for entry in archive:
                allowance.spend(entry.size)
                inner = _inside(path, _name(os.fsencode(entry.name), encoding))
                if not inner or not entry.isfile():
                    continue
                content = cast(IO[bytes], archive.extractfile(entry))
                size += entry.size
                if size <= _MOST_SORTED:
                    held.append(Member(inner, partial(io.BytesIO, content.read()), allowance))
                    continue
                yield from held
                held = []
                # The wrapper says that it cannot seek, where tarfile's own stream fails when asked.
                once = partial(io.BufferedReader, Metered(content, Allowance(name_of(inner), entry.size, _REMEDY)))
                yield Member(inner, once, allowance, opens_again=False)
    yield from sorted(held, key=_order)


def _name(spelled: bytes, encoding: str | None) -> str:
    """Archives seldom say how names are encoded. Like a folder's, they are UTF-8 or shown with escapes."""
    for codec in filter(None, ("utf-8", encoding)):
        with suppress(UnicodeError, LookupError):
            return spelled.decode(codec)
    return spelled.decode("utf-8", "backslashreplace").replace("\\x", "%")


def _inside(path: Path, name: str) -> Path | None:
    parts = [part for part in name.split("/") if part not in ("", ".", "..")]
    return None if not parts or any(map(is_left_out, parts)) or name.endswith(".h5") else path.joinpath(*parts)


def _order(member: Member) -> list[tuple[str, str]]:
    return list(map(name_order, member.path.parts))

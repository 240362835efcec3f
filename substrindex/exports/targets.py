"""The files that an export writes. Each is written beside its target and renamed, so a failure loses nothing.

No reading tells a user's counts from classes, or another tool's vectors from ours. So a file is replaced only if it
is provably an export: it is what would be written, or it bears the mark that it was given, and has not been edited.
"""

import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from substrindex.corpus.readers.files import suffix_of
from substrindex.errors import StoreError
from substrindex.store.reader import checksum
from substrindex.store.replacement import replacing
from substrindex.store.targets import check_place, refusal, stream_to

_MARK = "user.substrindex.export"
"""An extended attribute, with the format and the checksum of the file."""


def check_target(path: Path, sources: list[Path]) -> None:
    if suffix_of(path) != path.suffix.lower():
        raise StoreError(f"{path}: exports are not compressed; drop {path.suffix}, or pipe stdout to a compressor")
    check_place(path, sources)


def write_files(writers: Mapping[Path, Callable[[BinaryIO], None]], to: str, sources: list[Path], force: bool) -> None:
    """No file is replaced until all are complete."""
    with ExitStack() as stack:
        for path, write in writers.items():
            descriptor = stream_to(path)
            if descriptor is not None or (path.exists() and not path.is_file()):  # A rename would destroy these.
                with path.open("wb") if descriptor is None else os.fdopen(descriptor, "wb", closefd=False) as file:
                    write(file)
                continue
            new = stack.enter_context(replacing(path, sources))
            with new.open("wb") as file:
                write(file)
                file.flush()
                os.fsync(file.fileno())
            mark = _mark_for(new, to)
            with suppress(AttributeError, OSError):  # Not every system has extended attributes.
                os.setxattr(new, _MARK, mark)
            if (
                not force
                and path.exists()
                and path.stat().st_size
                and _mark_for(path, to) not in (mark, _mark_on(path))
            ):
                raise refusal(
                    path, f"it exists and is no export as {to}, or has been edited", "replace it with --force"
                )


def _mark_for(path: Path, to: str) -> bytes:
    with path.open("rb") as file:
        return f"{to} {checksum(iter(partial(file.read, 1 << 20), b''))}".encode()


def _mark_on(path: Path) -> bytes:
    try:
        return os.getxattr(path, _MARK)
    except (AttributeError, OSError):
        return b""

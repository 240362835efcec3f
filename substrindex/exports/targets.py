"""The files that an export writes. Each is written beside its target and renamed, so a failure loses nothing."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

from substrindex.corpus.readers.files import suffix_of
from substrindex.errors import StoreError
from substrindex.store.replacement import replacing

_LONGEST_FIRST_LINE = 1 << 16


def check_target(path: Path, inputs: Iterable[Path], first_line: str) -> None:
    """Refuse to replace anything but an earlier export in the same format."""
    if suffix_of(path) != path.suffix.lower():
        raise StoreError(f"{path}: exports are not compressed; drop {path.suffix}, or pipe stdout to a compressor")
    if path.is_dir():
        raise StoreError(f"{path}: it is a folder; name a file with -o")
    if not path.is_file():
        return
    if any(source.exists() and path.samefile(source) for source in inputs):
        raise StoreError(f"{path}: it is also an input; choose another name with -o")
    with path.open("rb") as file:
        line = file.readline(_LONGEST_FIRST_LINE)
    if line and not re.fullmatch(first_line, line.decode(errors="replace").removesuffix("\n")):
        raise StoreError(
            f"{path}: it exists and is no export in this format; remove it, or choose another name with -o"
        )


def write_files(writers: Mapping[Path, Callable[[BinaryIO], None]]) -> None:
    """No file is replaced until all are complete."""
    with ExitStack() as stack:
        for path, write in writers.items():
            if path.exists() and not path.is_file():  # A pipe or a device, which a rename would destroy.
                with path.open("wb") as file:
                    write(file)
                continue
            with stack.enter_context(replacing(path)).open("wb") as file:
                write(file)
                file.flush()
                os.fsync(file.fileno())

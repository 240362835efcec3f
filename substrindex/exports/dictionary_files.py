"""Writes a review, a user dictionary or a synonym file, under the rules of every export."""

from collections.abc import Iterable
from pathlib import Path
from typing import BinaryIO

from substrindex.corpus.readers.files import StrPath
from substrindex.errors import StoreError
from substrindex.exports.targets import check_target, write_files
from substrindex.store.targets import source_paths


def write_text(path: StrPath, text: str, to: str, sources: Iterable[object], *, force: bool = False) -> None:
    def write(file: BinaryIO) -> None:
        file.write(text.encode())

    inputs = source_paths(sources)
    try:
        check_target(Path(path), inputs)
        write_files({Path(path): write}, to, inputs, force)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise StoreError(f"{path}: cannot be written ({error.strerror}); choose another place with -o") from error

"""Turns the paths that a user names into the files to read."""

import os
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from substrindex.corpus.readers.files import STDIN, StrPath, unreadable
from substrindex.errors import InputError

# What file managers, archivers, Office, Spark and Dask leave beside the data.
_HIDDEN_PREFIXES = (".", "~$", "_committed_", "_started_")
_HIDDEN_NAMES = {"__macosx", "_success", "_metadata", "_common_metadata", "desktop.ini", "thumbs.db"}
_HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"


def list_files(paths: Iterable[StrPath]) -> list[Path]:
    """The paths in the order given, each folder replaced by the files under it in order of name.

    A file that several paths lead to comes once.
    """
    files: dict[str, Path] = {}
    for path in paths:
        if path == "":
            raise InputError('a path is empty; name a file or a folder, or "-" for stdin')
        try:
            found = _files_of(Path(path))
        except OSError as error:
            raise unreadable(error.filename or path, error) from error
        if not found:
            raise InputError(f"{path}: the folder holds no files to read; hidden files and indexes are left out")
        for file in found:
            files.setdefault("-" if file == STDIN else os.path.realpath(file), file)
    return list(files.values())


def is_left_out(name: str) -> bool:
    return name.startswith(_HIDDEN_PREFIXES) or name.lower() in _HIDDEN_NAMES


def name_order(name: str) -> tuple[str, str]:
    """Some file systems decompose the が in a name and others do not."""
    return unicodedata.normalize("NFC", name), name


def _files_of(path: Path) -> list[Path]:
    if path == STDIN:
        return [path]
    path.stat()
    return list(_walk(path, frozenset())) if path.is_dir() else [path]


def _walk(folder: Path, ancestors: frozenset[Path]) -> Iterator[Path]:
    if folder.resolve() in ancestors:  # A link back to a folder above.
        return
    for path in sorted(folder.iterdir(), key=lambda path: name_order(path.name)):
        if is_left_out(path.name):
            continue
        path.stat()  # A broken link is a missing file, not one to pass over.
        if path.is_dir():
            yield from _walk(path, ancestors | {folder.resolve()})
        elif path.is_file() and not _is_index(path):
            yield path.absolute() if path == STDIN else path


def _is_index(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix == ".h5" or file.read(len(_HDF5_SIGNATURE)) == _HDF5_SIGNATURE

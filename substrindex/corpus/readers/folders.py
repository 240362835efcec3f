"""Turns the paths that a user names into the files to read."""

import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from substrindex.corpus.readers.files import STDIN, StrPath, unreadable
from substrindex.errors import InputError

# What file managers, archivers, Office and Spark leave beside the data.
_HIDDEN_PREFIXES = (".", "~$")
_HIDDEN_NAMES = {"__macosx", "_success", "desktop.ini", "thumbs.db"}
_HDF5_SIGNATURE = b"\x89HDF\r\n\x1a\n"


def list_files(paths: Iterable[StrPath]) -> list[Path]:
    """The paths in the order given, each folder replaced by the files under it in order of name."""
    files = []
    for path in paths:
        if path == "":
            raise InputError('a path is empty; name a file or a folder, or "-" for stdin')
        try:
            found = _files_of(Path(path))
        except OSError as error:
            raise unreadable(error.filename or path, error) from error
        if not found:
            raise InputError(f"{path}: the folder holds no files to read; hidden files and indexes are left out")
        files += found
    return files


def _files_of(path: Path) -> list[Path]:
    if path == STDIN:
        return [path]
    path.stat()
    return list(_walk(path, frozenset())) if path.is_dir() else [path]


def _walk(folder: Path, ancestors: frozenset[Path]) -> Iterator[Path]:
    if folder.resolve() in ancestors:  # A link back to a folder above.
        return
    # Some file systems decompose the が in a name and others do not.
    for path in sorted(folder.iterdir(), key=lambda path: (unicodedata.normalize("NFC", path.name), path.name)):
        if path.name.startswith(_HIDDEN_PREFIXES) or path.name.lower() in _HIDDEN_NAMES:
            continue
        path.stat()  # A broken link is a missing file, not one to pass over.
        if path.is_dir():
            yield from _walk(path, ancestors | {folder.resolve()})
        elif path.is_file() and not _is_index(path):
            yield path.absolute() if path == STDIN else path


def _is_index(path: Path) -> bool:
    with path.open("rb") as file:
        return path.suffix == ".h5" or file.read(len(_HDF5_SIGNATURE)) == _HDF5_SIGNATURE

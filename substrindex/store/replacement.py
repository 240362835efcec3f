"""Replaces a file in one step, one writer at a time, and leaves nothing behind."""

import fcntl
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from substrindex.runtime.workers import Progress, silent
from substrindex.store.permissions import set_permissions


@contextmanager
def replacing(path: str | os.PathLike[str], sources: Iterable[Path], progress: Progress = silent) -> Iterator[Path]:
    """A path in a scratch folder to write and sync. When the block ends without an error, it becomes `path`."""
    target = Path(path).resolve()  # A link keeps pointing at the file.
    with _turn(target.with_name(f".{target.name}.partial"), progress) as folder:
        yield folder / "new"
        set_permissions(folder / "new", target, sources)
        _replace(folder / "new", target)


@contextmanager
def _turn(partial: Path, progress: Progress) -> Iterator[Path]:
    """An empty folder for the one writer whose turn it is. The lock is on `partial`, so no lock file stays behind."""
    with _locked(partial, progress):
        # A name of its own keeps two writers' files apart even where the file system has no locks.
        folder = partial / secrets.token_hex(4)
        for left_by_a_killed_writer in partial.iterdir():
            shutil.rmtree(left_by_a_killed_writer, ignore_errors=True)
        try:
            folder.mkdir(mode=0o700)
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(OSError):
                partial.rmdir()


@contextmanager
def _locked(folder: Path, progress: Progress) -> Iterator[None]:
    while True:
        folder.mkdir(exist_ok=True)
        try:
            descriptor = os.open(folder, os.O_RDONLY)
        except FileNotFoundError:
            continue
        try:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                progress("Waiting for another writer", 0, 0)
                fcntl.flock(descriptor, fcntl.LOCK_EX)
            except OSError:
                pass  # The file system has no locks.
            if _still_there(descriptor, folder):  # The writer before us removes the folder as it leaves.
                yield
                return
        finally:
            os.close(descriptor)


def _still_there(descriptor: int, path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(descriptor), path.stat())
    except FileNotFoundError:
        return False


def _replace(new: Path, target: Path) -> None:
    new.replace(target)
    with suppress(OSError):  # The file has changed, so no error may now say that it has not.
        descriptor = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)

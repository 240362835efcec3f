"""Who may read a written file. It holds its sources' text, so it is no more readable than they are."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

_ACCESS_LIST = "system.posix_acl_access"


def set_permissions(new: Path, target: Path, sources: Iterable[Path]) -> None:
    """Give `new` the owner, group and mode of the `target` that it replaces, less those who cannot read a source."""
    replaces = target.exists()
    if replaces:
        _inherit(new, target)
    restrict(new, target, sources, replaces)


def restrict(new: Path, target: Path, sources: Iterable[Path], replaces: bool = False) -> None:
    """Take a file that will be at `target` from those who cannot read one of its sources."""
    groups = set(_admitted_groups(sources, target, replaces))
    if not groups:
        return
    if len(groups) == 1 and None not in groups and not replaces:
        with suppress(OSError):
            os.chown(new, -1, min(filter(None, groups), default=0))
    status = new.stat()
    for_group = groups == {status.st_gid} and not _access_list(new)
    _set_mode(new, status.st_mode & (0o770 if for_group else 0o700))


def _inherit(new: Path, old: Path) -> None:
    status = old.stat()
    for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
        with suppress(OSError):  # Only root gives a file away, and only a member gives it to a group.
            os.chown(new, owner, group)
    with suppress(AttributeError, OSError):
        if listed := _access_list(old):
            os.setxattr(new, _ACCESS_LIST, listed)
        else:
            os.removexattr(new, _ACCESS_LIST)
    mode = status.st_mode
    if new.stat().st_gid != status.st_gid:  # The members of another group were among the others.
        mode = mode & ~0o070 | (mode & 0o007) << 3
    _set_mode(new, mode)


def _admitted_groups(sources: Iterable[Path], target: Path, replaces: bool) -> Iterator[int | None]:
    """For each file or folder that keeps someone from a source: the group that it lets in, or None for no group."""
    folders: set[Path] = set()
    for source in sources:
        with suppress(OSError):  # Removed since it was read.
            if source.is_file():
                yield from _barrier(source, 0o044)
                folders.update(source.resolve().parents)
            elif source.exists() and not replaces:
                yield None  # A pipe does not tell where its text came from.
    for folder in folders.difference(target.parents):  # A folder that holds both guards both.
        with suppress(OSError):
            yield from _barrier(folder, 0o011)


def _barrier(path: Path, needed: int) -> Iterator[int | None]:
    status = path.stat()
    if status.st_mode & needed != needed:
        # With an access list, the group's bits are only a ceiling for those who are listed.
        yield status.st_gid if status.st_mode & needed & 0o070 and not _access_list(path) else None


def _access_list(path: Path) -> bytes:
    try:
        return os.getxattr(path, _ACCESS_LIST)
    except (AttributeError, OSError):
        return b""


def _set_mode(path: Path, mode: int) -> None:
    with suppress(PermissionError):  # A file system without modes, such as FAT, refuses.
        path.chmod(stat.S_IMODE(mode))

"""The places where no file may be written, whatever it is to hold."""

import fcntl
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from substrindex.errors import StoreError


def source_paths(sources: Iterable[object]) -> list[Path]:
    """Those of the sources that are files, with "-" as the file behind stdin."""
    paths = (Path(source) for source in sources if isinstance(source, str | os.PathLike))
    return [Path("/dev/stdin") if path == Path("-") else path for path in paths]


def refusal(path: Path, cause: str, remedy: str = "") -> StoreError:
    return StoreError(f"{path}: {cause}; {remedy and remedy + ', or '}choose another name with -o")


def check_place(path: Path, sources: Iterable[Path] = ()) -> None:
    if not path.resolve().parent.is_dir():
        raise refusal(path, "its folder does not exist", "create it")
    if path.is_dir():
        raise refusal(path, "it is a folder")
    if path.is_file() and any(source.exists() and path.samefile(source) for source in sources):
        raise refusal(path, "it is also an input")


def stream_to(path: Path) -> int | None:
    """The descriptor by which the shell sends this process's output to the file, as with `>> path`, if it does."""
    for descriptor in map(int, os.listdir("/dev/fd")) if path.is_file() and Path("/dev/fd").is_dir() else ():  # noqa: PTH208
        with suppress(OSError):
            writes = fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE != os.O_RDONLY
            # What Python itself opens is not inheritable.
            if writes and os.get_inheritable(descriptor) and os.path.samestat(os.fstat(descriptor), path.stat()):
                return descriptor
    return None

"""A build's memory: its large arrays stay there while they fit, and are mapped from scratch files from then on."""

import math
import mmap
import os
import weakref
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from substrindex.arrays import Array, aligned_zeros, size_of
from substrindex.errors import LimitError

_SMALL = 1 << 20
"""An array of fewer bytes is not worth a file, or counting."""
_GROWTH = 3


class ScratchFile(mmap.mmap):
    """A mapping that knows its file, so that another process can map the same bytes."""

    path: Path


class Space:
    """Divides memory between the arrays that are kept and the work on them. Only the thread that builds may use it.

    resident: the bytes of large arrays that may be in memory at once; the others go to `folder`.
    spare: the bytes for everything else.
    """

    def __init__(self, resident: float = math.inf, spare: float = math.inf, folder: Path = Path()) -> None:
        self.spare = spare
        self._resident, self._folder = resident, folder
        self._numbers = count()
        self._held: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()

    def require(self, size: float, purpose: str, remedy: str = "") -> None:
        """Refuse to go on unless so many bytes are spare. `remedy` names the options that would need fewer."""
        if size > self.spare:
            raise LimitError(
                f"about {readable_size(size)} of memory is needed for {purpose}, and the limit leaves"
                f" {readable_size(self.spare)}; raise --memory{remedy and ', or build with '}{remedy}"
            )

    def reserve(self, size: float, purpose: str, remedy: str = "") -> None:
        """Set memory aside for the rest of the build."""
        self.require(size, purpose, remedy)
        self.spare -= size

    def zeros(self, shape: int | tuple[int, ...], dtype: DTypeLike) -> Array:
        array = self.resident_zeros(shape, dtype)
        return self.mapped_zeros(shape, dtype) if array is None else array

    def resident_zeros(self, shape: int | tuple[int, ...], dtype: DTypeLike) -> Array | None:
        """None where they do not fit."""
        size = size_of(shape, dtype)
        if size < _SMALL:
            return aligned_zeros(shape, dtype)
        if not self._has_room(size):
            return None
        array = aligned_zeros(shape, dtype)
        self._held[next(self._numbers)] = array.base  # It lasts as long as any view.
        return array

    def mapped_zeros(self, shape: int | tuple[int, ...], dtype: DTypeLike) -> Array:
        path = self.new_path()
        with path.open("xb") as file:
            _allocate(file, size_of(shape, dtype))
        return _map_scratch(path, shape, dtype)

    def join(self, parts: Iterable[Array], rows: int) -> Array:
        """One or more arrays end to end, given that they have so many rows in all.

        A list of them gets a type that holds them all, and a stream the type of its first.
        """
        if isinstance(parts, list):
            parts = [parts[0][:0].astype(np.result_type(*parts)), *parts]
        return self.join_columns(((part,) for part in parts), rows)[0]

    def join_columns(self, parts: Iterable[Sequence[Array]], rows: int) -> list[Array]:
        wholes: list[Array] = []
        done = 0
        for columns in parts:
            wholes = wholes or [self.zeros((rows, *column.shape[1:]), column.dtype) for column in columns]
            for whole, column in zip(wholes, columns, strict=True):
                whole[done : done + len(column)] = column
            done += len(columns[0])
        return wholes

    def keep(self, array: Array) -> Array:
        """The array itself where it fits, and otherwise a mapped copy."""
        if not self._has_room(array.nbytes):
            return self.copy(array)
        self._held[next(self._numbers)] = array
        return array

    def copy(self, array: Array) -> Array:
        return self.join([array], len(array))

    def take(self, array: Array, rows: Array) -> Array:
        taken = self.zeros((len(rows), *array.shape[1:]), array.dtype)
        return array.take(rows, axis=0, out=taken, mode="clip")  # Any other mode goes through a copy.

    def gather(self, parts: Iterable[Array]) -> Array:
        """As `join`, where the number of rows is not known."""
        return self.gather_columns((part,) for part in parts)[0]

    def gather_columns(self, parts: Iterable[Sequence[Array]]) -> list[Array]:
        piles: list[_Pile] = []
        for columns in parts:
            piles = piles or [_Pile(self, column) for column in columns]
            for pile, column in zip(piles, columns, strict=True):
                pile.add(column)
        return [pile.finish() for pile in piles]

    def bounds_of(self, lengths: Array) -> Array:
        """As `arrays.bounds_of`, for int64 lengths."""
        bounds = self.zeros(len(lengths) + 1, np.int64)
        np.cumsum(lengths, out=bounds[1:])
        return bounds

    def _has_room(self, size: int) -> bool:
        return size + sum(int(array.nbytes) for array in self._held.values()) <= self._resident

    def new_path(self) -> Path:
        return self._folder / f"array-{next(self._numbers)}"


class _Pile:
    """An array that grows at its end. Parts are copied at once, since thousands that are freed later stay resident."""

    def __init__(self, space: Space, like: Array) -> None:
        self._space, self._rows = space, 0
        self._buffer = np.empty((0, *like.shape[1:]), like.dtype)
        self._path: Path | None = None

    def add(self, part: Array) -> None:
        start, end = self._rows, self._rows + len(part)
        if not self._path and end > len(self._buffer):
            filled = self._buffer[:start]
            larger = self._space.resident_zeros((_GROWTH * end, *part.shape[1:]), filled.dtype)
            if larger is None:
                self._path, self._buffer = self._space.new_path(), filled[:0].copy()
                self._append(self._path, filled)
            else:
                self._buffer, larger[:start] = larger, filled
        if self._path:
            self._append(self._path, part)
        else:
            self._buffer[start:end] = part
        self._rows = end

    def finish(self) -> Array:
        if self._path:
            return _map_scratch(self._path, (self._rows, *self._buffer.shape[1:]), self._buffer.dtype)
        return self._buffer[: self._rows]

    def _append(self, path: Path, part: Array) -> None:
        with path.open("ab") as file:
            file.write(np.ascontiguousarray(part, self._buffer.dtype).data)


def scratch_file_of(array: Array) -> ScratchFile | None:
    owner: Any = array
    while isinstance(owner, np.ndarray):
        owner = owner.base
    return owner if isinstance(owner, ScratchFile) else None


def map_file(path: Path, access: int) -> ScratchFile:
    with path.open("r+b") as file:
        mapping = ScratchFile(file.fileno(), 0, access=access)
    mapping.path = path
    with suppress(AttributeError, OSError):  # Only some systems have huge pages, which speed up scattered reads.
        mapping.madvise(mmap.MADV_HUGEPAGE)
    return mapping


def readable_size(size: float) -> str:
    scale, unit = (1e9, "GB") if size >= 1e9 else (1e6, "MB") if size >= 1e6 else (1e3, "kB")
    return f"{size / scale:.1f} {unit}"


def _map_scratch(path: Path, shape: int | tuple[int, ...], dtype: DTypeLike) -> Array:
    """The file goes with the last array that uses it."""
    mapping = map_file(path, mmap.ACCESS_WRITE)
    weakref.finalize(mapping, path.unlink, missing_ok=True)
    return np.ndarray(shape, dtype, mapping)


def _allocate(file: Any, size: int) -> None:
    """Take the disk space now: when it runs out under a mapping, the process is killed without a word."""
    if hasattr(os, "posix_fallocate"):
        os.posix_fallocate(file.fileno(), 0, size)
    else:
        file.writelines(bytes(min(_SMALL, size - start)) for start in range(0, size, _SMALL))

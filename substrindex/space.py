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

from substrindex.arrays import Array
from substrindex.errors import LimitError

_SMALL = 1 << 20
"""An array of fewer bytes is not worth a file, or counting."""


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
        self._held: weakref.WeakValueDictionary[int, Array] = weakref.WeakValueDictionary()
        self._piles: weakref.WeakSet[Pile] = weakref.WeakSet()

    def require(self, size: float, purpose: str, remedy: str = "") -> None:
        if size > self.spare:
            raise LimitError(
                f"the memory limit is at least {readable_size(size - self.spare)} too low for {purpose};"
                f" raise --memory{remedy and ', or '}{remedy}"
            )

    def reserve(self, size: float, purpose: str, remedy: str = "") -> None:
        """Set memory aside for the rest of the build."""
        self.require(size, purpose, remedy)
        self.spare -= size

    def zeros(self, shape: int | tuple[int, ...], dtype: DTypeLike) -> Array:
        size = int(np.prod(shape)) * np.dtype(dtype).itemsize
        if size >= _SMALL and not self.has_room(size):
            return self.mapped_zeros(shape, dtype)
        # numpy asks for huge pages either way, and large zeros cost nothing until they are touched.
        array = np.zeros(shape, dtype)
        if size >= _SMALL:
            self._held[next(self._numbers)] = array
        return array

    def mapped_zeros(self, shape: int | tuple[int, ...], dtype: DTypeLike) -> Array:
        path = self.new_path()
        with path.open("xb") as file:
            _allocate(file, int(np.prod(shape)) * np.dtype(dtype).itemsize)
        return _map_scratch(path, shape, dtype)

    def join(self, parts: Iterable[Array], rows: int) -> Array:
        """One or more arrays end to end, given that they have so many rows in all."""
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

    def copy(self, array: Array) -> Array:
        return self.join([array], len(array))

    def take(self, array: Array, rows: Array) -> Array:
        taken = self.zeros((len(rows), *array.shape[1:]), array.dtype)
        return array.take(rows, axis=0, out=taken, mode="clip")  # Any other mode goes through a copy.

    def gather(self, parts: Iterable[Array]) -> Array:
        """As `join`, where the number of rows is not known."""
        return self.gather_columns((part,) for part in parts)[0]

    def gather_columns(self, parts: Iterable[Sequence[Array]]) -> list[Array]:
        piles: list[Pile] = []
        for columns in parts:
            piles = piles or [Pile(self) for _ in columns]
            for pile, column in zip(piles, columns, strict=True):
                pile.add(column)
        return [pile.finish() for pile in piles]

    def bounds_of(self, lengths: Array) -> Array:
        """As `arrays.bounds_of`, for int64 lengths."""
        bounds = self.zeros(len(lengths) + 1, np.int64)
        np.cumsum(lengths, out=bounds[1:])
        return bounds

    def has_room(self, size: int) -> bool:
        held = sum(array.nbytes for array in self._held.values()) + sum(pile.held for pile in self._piles)
        return held + size <= self._resident

    def new_path(self) -> Path:
        return self._folder / f"array-{next(self._numbers)}"


class Pile:
    """An array that grows at its end."""

    def __init__(self, space: Space) -> None:
        self.held = 0
        self._space, self._rows = space, 0
        self._parts: list[Array] = []
        self._path: Path | None = None
        space._piles.add(self)

    def add(self, part: Array) -> None:
        self._parts.append(part)
        self._row_shape, self._dtype = part.shape[1:], part.dtype
        self._rows += len(part)
        self.held += part.nbytes
        # Twice, since the parts and the whole are both there at the end.
        if self.held >= _SMALL and (self._path or not self._space.has_room(self.held)):
            self._spill()

    def finish(self) -> Array:
        if self._path:
            self._spill()
            return _map_scratch(self._path, (self._rows, *self._row_shape), self._dtype)
        self._parts.reverse()
        self.held = 0
        return self._space.join((self._parts.pop() for _ in range(len(self._parts))), self._rows)

    def _spill(self) -> None:
        self._path = self._path or self._space.new_path()
        with self._path.open("ab") as file:
            file.writelines(np.ascontiguousarray(part).data for part in self._parts)
        self._parts, self.held = [], 0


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

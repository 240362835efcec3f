"""Opens a stored file: HDF5 gives each dataset's place once, and from then on the arrays are mapped memory."""

import io
import json
import mmap
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, Literal

import h5py
import numpy as np

from substrindex.arrays import Array, frozen
from substrindex.errors import StoreError
from substrindex.store.strings import Strings
from substrindex.store.watch import Lease, Watch

FORMAT_VERSION = 2
SEAL = "seal"
"""The dataset that holds the checksum of every byte outside the datasets."""

HISTORIES = ("sources", "earlier_builds")
"""Root attributes that list 64-bit digests. They tell how a file came about, so they are no part of its build id."""

Kind = Literal["index", "verbs"]
_NAMES = {"index": "an index", "verbs": "a verb store"}
_BUILD_COMMANDS = {"index": "substrindex build", "verbs": "substrindex verbs build"}
# h5py reports a broken file through any of these, depending on which structure is hit.
_HDF5_ERRORS = (OSError, KeyError, RuntimeError, ValueError, TypeError, OverflowError)


class Store:
    """A read-only view of one file as it was when opened; replacing the file does not disturb it.

    Writing over the file does, so its arrays are read only under `steady` or `hold`, unless it is `copied` to memory.
    """

    def __init__(self, path: str | os.PathLike[str], kind: Kind, *, copied: bool = False) -> None:
        self.path = Path(path)
        self.kind = kind
        self._arrays: dict[str, Array] = {}
        self._derivations: dict[str, Callable[[Store], Array]] = {}
        self._derived: dict[str, Array] = {}
        self._extents: dict[str, tuple[int, int]] = {}
        self._checked: set[str] = set()
        try:
            # h5py and mmap share one open file, so a rebuild between the two cannot mix old and new.
            with self.path.open("rb") as file:
                self.watch = Watch(self.path, file.fileno())
                self._read_layout(file, copied)
        except FileNotFoundError:
            raise StoreError(
                f"{path}: no such file; make it with `{_BUILD_COMMANDS[kind]}`, or name one with -i"
            ) from None
        except OSError as error:
            raise StoreError(f"{path}: cannot be read ({error.strerror}); name {_NAMES[kind]} with -i") from None

    def _read_layout(self, file: BinaryIO, copied: bool) -> None:
        foreign = (
            f"{self.path}: not {_NAMES[self.kind]} of substrindex; name a file made by `{_BUILD_COMMANDS[self.kind]}`"
        )
        if file.read(8) != b"\x89HDF\r\n\x1a\n":
            raise StoreError(foreign)
        try:
            file.seek(0)
            self._map = file.read() if copied else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
            with h5py.File(io.BytesIO(self._map) if copied else file, "r") as root:
                if _text_attribute(root, "format") != f"substrindex {self.kind}":
                    raise StoreError(foreign)
                self.format_version = int(root.attrs["format_version"])
                if self.format_version > FORMAT_VERSION:
                    raise StoreError(
                        f"{self.path}: format {self.format_version} is newer than this release reads"
                        f" ({FORMAT_VERSION}); upgrade substrindex"
                    )
                self.settings: dict[str, Any] = json.loads(_text_attribute(root, "settings"))
                self.checksums: dict[str, str] = json.loads(_text_attribute(root, "checksums"))
                self.build_id = _text_attribute(root, "build_id")
                for name in [*self.checksums, SEAL]:
                    self._map_dataset(name, h5py.h5d.open(root.id, name.encode()))
                self.history = {name: np.array(root.attrs.get(name, ()), np.uint64) for name in HISTORIES}
                self._seal = os.pread(file.fileno(), 8, self._extents[SEAL][0])
        except _HDF5_ERRORS:
            raise self.damaged("it is cut short or its layout is broken") from None

    def _map_dataset(self, name: str, dataset: Any) -> None:
        shape = dataset.shape
        offset = dataset.get_offset() if all(shape) else 0
        if offset is None:
            raise self.damaged(f"{name} was compressed or chunked by another tool")
        self._arrays[name] = np.ndarray(shape, dataset.dtype.str, self._map, offset)
        self._extents[name] = (offset, self._arrays[name].nbytes)

    def supply(self, renamed: Mapping[str, str], derived: Mapping[str, Callable[["Store"], Array]]) -> None:
        """Answer for a name with another dataset of the file, or with an array that is made at its first use."""
        self._arrays |= {new: self._arrays[old] for new, old in renamed.items()}
        self._derivations |= derived

    def __getitem__(self, name: str) -> Array:
        if name not in self._derivations:
            return self._arrays[name]
        if name not in self._derived:
            self._derived.setdefault(name, frozen(self._derivations[name](self)))
        return self._derived[name]

    def as_written(self, name: str) -> Array:
        """The file's own dataset, whatever has been supplied under its name."""
        return self._arrays[name]

    def __contains__(self, name: str) -> bool:
        return name in self._arrays or name in self._derivations

    def strings(self, name: str) -> Strings:
        return Strings(self[f"{name}/data"], self[f"{name}/bounds"])

    @property
    def size(self) -> int:
        return len(self._map)

    def as_bytes(self) -> bytes:
        return self._map[:]

    def damaged(self, cause: str) -> StoreError:
        return StoreError(
            f"{self.path}: damaged ({cause}); restore a copy, or remove it and run `{_BUILD_COMMANDS[self.kind]}` again"
        )

    def verify(self) -> None:
        """Read every byte of the file, and raise StoreError if one has changed since it was written."""
        self._checked.clear()
        self.check_all()

    def check_all(self) -> None:
        """`verify`, less the datasets that have been checked since the file was opened."""
        self._check(self.checksums)
        if seal_of(self._map, self._extents.values()) != self[SEAL].tobytes():
            raise self.damaged("bytes between the datasets have changed")

    def check(self, *arrays: Array) -> None:
        """Compare datasets with their checksums, once. A call that reads all of one can afford that."""
        derived = set(map(id, list(self._derived.values())))
        self._check(self._name_of(array) for array in arrays if id(array) not in derived)

    def checksum_of(self, array: Array) -> str:
        return self.checksums[self._name_of(array)]

    def _name_of(self, array: Array) -> str:
        return next(name for name, stored in self._arrays.items() if stored is array)

    def _check(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self._checked and checksum([self._arrays[name]]) != self.checksums[name]:
                raise self.damaged(f"the checksum of {name} does not match")
            self._checked.add(name)

    def hold(self) -> Lease | None:
        """Raise StoreError if the file has been written over. Where possible, writers wait while the result is kept."""
        return self.watch.lease or self.watch.hold(self._is_whole)

    def confirm(self) -> None:
        """Raise StoreError if the file has been written over."""
        self.watch.check(self._is_whole)

    @contextmanager
    def steady(self) -> Iterator[None]:
        """What the block reads is the file as it was opened, or else it ends in StoreError."""
        lease = self.hold()
        try:
            yield
        finally:
            del lease
            self.confirm()

    def _is_whole(self, was_written: bool) -> bool:
        if os.pread(self.watch.descriptor, 8, self._extents[SEAL][0]) != self._seal:
            return False
        if was_written:  # By `touch`, or with the same index, or in part.
            self.verify()
        return True


def holds(path: str | os.PathLike[str], kind: Kind) -> bool:
    """Whether the file says that it is a store of this kind, whatever its version or the state of its data."""
    try:
        with Path(path).open("rb") as file, h5py.File(file, "r") as root:
            return _text_attribute(root, "format") == f"substrindex {kind}"
    except _HDF5_ERRORS:
        return False


def checksum(parts: Iterable[Any]) -> str:
    """XXH3 (64 bits) of buffers laid end to end, in hexadecimal."""
    import xxhash

    digest = xxhash.xxh3_64()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()


def seal_of(file: mmap.mmap | bytes, extents: Iterable[tuple[int, int]]) -> bytes:
    """The checksum of the bytes outside the (offset, size) extents."""
    gaps, position = [], 0
    for offset, size in sorted(extent for extent in extents if extent[1]):
        gaps.append(file[position:offset])
        position = offset + size
    return bytes.fromhex(checksum([*gaps, file[position:]]))


def _text_attribute(root: Any, name: str) -> str:
    value = root.attrs.get(name)
    return value.decode() if isinstance(value, bytes) else ""

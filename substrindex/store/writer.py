"""Writes a stored file beside its target, syncs it, then renames it: readers see the old file or the new one."""

import json
import mmap
import os
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

import h5py
import numpy as np
from numpy.typing import DTypeLike

from substrindex.arrays import Array, size_of
from substrindex.errors import StoreError, is_callers
from substrindex.runtime.workers import Progress, silent, slices
from substrindex.store.reader import FORMAT_VERSION, SEAL, Kind, Store, checksum, holds, seal_of
from substrindex.store.replacement import replacing
from substrindex.store.strings import Strings
from substrindex.store.targets import check_place, refusal, source_paths, stream_to

WRITING = "Writing"
"""The last stage, at whose end the file is replaced."""

_CHUNK_BYTES = 1 << 22
_PLACES = "places/"
"""Like the history, these datasets tell where the text came from, so they are no part of the build id."""


class Writer:
    """Takes the arrays of a new file. They are written in the background, so do not change one once it is put."""

    def __init__(self, root: Any, file: BinaryIO, background: ThreadPoolExecutor, folder: Path) -> None:
        self.settings: dict[str, Any] = {}
        """Anything that JSON can hold; `Store.settings` gives it back."""
        self.history: dict[str, list[int]] = {}
        """Digests under the names in `HISTORIES`; `Store.history` gives them back."""
        self.folder = folder
        """For scratch files. It is removed with all that it holds."""
        self._root, self._file, self._background = root, file, background
        self._checksums: dict[str, Future[str]] = {}
        self._extents: dict[str, tuple[int, int]] = {}

    def put(self, name: str, array: Array | Strings) -> None:
        if isinstance(array, Strings):
            self.put(f"{name}/data", array.data)
            self.put(f"{name}/bounds", array.bounds)
            return
        step = max(1, _CHUNK_BYTES * len(array) // max(array.nbytes, 1))
        self.put_blocks(name, array.shape, array.dtype, (array[rows] for rows in slices(len(array), step)))

    def put_blocks(self, name: str, shape: tuple[int, ...], dtype: DTypeLike, blocks: Iterable[Array]) -> None:
        """Store an array that is never whole in memory. Its blocks are drawn after all that was put before."""
        for earlier in self._checksums.values():
            if earlier.done():
                earlier.result()  # A full disk stops the build now, not at its end.
        offset = self._reserve(name, shape, dtype)
        self._checksums[name] = self._background.submit(lambda: checksum(self._write(offset, dtype, blocks)))

    def put_all(self, arrays: Mapping[str, Array | Strings], prefix: str = "") -> None:
        for name, array in arrays.items():
            self.put(prefix + name, array)

    def flush(self) -> None:
        """Wait until all that was put has been written."""
        for future in self._checksums.values():
            future.result()

    def _reserve(self, name: str, shape: tuple[int, ...], dtype: DTypeLike) -> int:
        # HDF5 only sets the room aside. Filling it ourselves frees the GIL and makes a full disk a plain OSError.
        layout = h5py.h5p.create(h5py.h5p.DATASET_CREATE)
        layout.set_alloc_time(h5py.h5d.ALLOC_TIME_EARLY)
        layout.set_fill_time(h5py.h5d.FILL_TIME_NEVER)
        dataset = self._root.create_dataset(name, shape, dtype, dcpl=layout, track_times=False)
        offset: int = dataset.id.get_offset() or 0
        self._extents[name] = (offset, size_of(shape, dtype))
        return offset

    def _write(self, offset: int, dtype: DTypeLike, blocks: Iterable[Array]) -> Iterator[Array]:
        self._file.seek(offset)
        for block in blocks:
            chunk = np.ascontiguousarray(block, dtype)
            self._file.write(chunk.data)
            yield chunk
        self._file.flush()
        if self._file.tell() - offset > _CHUNK_BYTES:
            os.fsync(self._file.fileno())  # While the build computes, so that the last sync has little to do.

    def _finish(self, kind: Kind) -> None:
        digests = {name: future.result() for name, future in self._checksums.items()}
        checksums, settings = json.dumps(digests), json.dumps(self.settings)
        identifying = {name: digest for name, digest in digests.items() if not name.startswith(_PLACES)}
        build_id = checksum([json.dumps(identifying).encode(), settings.encode()])
        texts = {"format": f"substrindex {kind}", "settings": settings, "checksums": checksums, "build_id": build_id}
        for name, text in texts.items():
            self._root.attrs[name] = np.bytes_(text)
        for name, history in self.history.items():
            if history:
                self._root.attrs[name] = np.array(history, np.uint64)
        self._root.attrs["format_version"] = FORMAT_VERSION
        seal_offset = self._reserve(SEAL, (8,), np.uint8)
        try:
            self._root.close()
        except RuntimeError as error:  # How h5py reports a full disk while HDF5 writes its own structures.
            raise OSError("its last bytes were refused") from error
        with mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ) as written:
            seal = seal_of(written, self._extents.values())
        self._file.seek(seal_offset)
        self._file.write(seal)
        self._file.flush()
        os.fsync(self._file.fileno())


@contextmanager
def writing(
    path: str | os.PathLike[str],
    kind: Kind,
    *,
    inputs: Iterable[object] = (),
    sample: bool = False,
    replace: bool = True,
    extends: bool = False,
    progress: Progress = silent,
) -> Iterator[Writer]:
    """Replace `path` when the block ends without an error. Writers of one path take turns.

    It refuses a path that is one of the `inputs`, or an existing file that is not a store of this kind.
    The file is no more readable than those inputs that are paths.
    A store of the bundled `sample`, or one that is not to `replace`, takes the place only of another of the sample.
    One that `extends` the file takes the place only of that very file.
    """
    target, sources = Path(path), source_paths(inputs)
    try:
        _check_target(target, kind, sources, sample, replace)
        with replacing(path, [] if sample else sources, progress) as new, _new_file(new) as writer:
            _check_target(target, kind, sources, sample, replace)  # Another writer may have had its turn meanwhile.
            before = target.stat() if extends else None
            yield writer
            progress(WRITING, 0, 0)
            writer._finish(kind)
            _check_target(target, kind, sources, sample, replace)  # Or another program, which takes no turns.
            if before and not os.path.samestat(before, target.stat()):  # By `mv`, or where there are no locks.
                raise StoreError(f"{path}: another program replaced it meanwhile, so nothing was added; add again")
    except OSError as error:
        if is_callers(error) or (error.filename and target.resolve().name not in str(error.filename)):
            raise
        cause = os.strerror(error.errno) if error.errno else str(error)
        raise StoreError(f"{path}: cannot be written ({cause}); make room, or build elsewhere with -o") from error


def _check_target(target: Path, kind: Kind, sources: list[Path], sample: bool, replace: bool) -> None:
    check_place(target, sources)
    # An empty file, such as mktemp makes, holds nothing to lose.
    if not target.exists() or (target.is_file() and not target.stat().st_size):
        return
    if not target.is_file() or not holds(target, kind):
        raise refusal(target, f"it exists and is no substrindex {kind} file", "remove it")
    if stream_to(target) is not None:
        raise refusal(target, "the shell also sends this command's output to it", "drop the redirection")
    if (sample or not replace) and not _is_of_sample(target, kind):
        own = "it is an index of your own" if kind == "index" else "it holds your own verbs"
        if sample:
            raise refusal(target, f"{own}, and with no input the sample would replace it", "name the input")
        raise refusal(target, own, f"replace it with -o {target}")


def _is_of_sample(path: Path, kind: Kind) -> bool:
    try:
        return bool(Store(path, kind).settings.get("sample"))
    except StoreError:
        return False


@contextmanager
def _new_file(path: Path) -> Iterator[Writer]:
    # From HDF5 1.8's format on, the file's own structures carry checksums. Unaligned arrays multiply 8x slower.
    root = h5py.File(path, "w", libver=("v108", "v108"), locking=False, alignment_threshold=1, alignment_interval=64)
    background = ThreadPoolExecutor(1)
    with path.open("r+b") as file:
        try:
            yield Writer(root, file, background, path.parent)
        finally:
            background.shutdown(cancel_futures=True)
            with suppress(OSError, RuntimeError):  # Still open only after an error, which is the one to report.
                root.close()

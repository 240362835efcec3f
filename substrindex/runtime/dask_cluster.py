"""Runs a stage's blocks on Dask's workers. Large arrays reach them as names of files in a folder that all share."""

import io
import mmap
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from substrindex.arrays import Array
from substrindex.errors import SchedulerError, missing_extra
from substrindex.runtime.kernels import always_compiling
from substrindex.runtime.space import ScratchFile, Space, map_file, readable_size, scratch_file_of
from substrindex.runtime.workers import Progress, Result, in_order, slices

try:
    import distributed
except ImportError:
    raise missing_extra("--scheduler", "dask") from None

_BY_NAME = 1 << 18
"""An array of so many bytes goes through the folder, and a smaller one with its task."""
_BLOCKS_PER_TASK = 32
_PATIENCE = 10
"""Seconds to wait for the scheduler."""
_VERSION = version("substrindex")


class DaskCluster:
    def __init__(self, client: Any, space: Space, folder: Path, progress: Progress) -> None:
        self._client, self._space, self._folder, self._progress = client, space, folder, progress

    @property
    def threads(self) -> int:
        return sum(worker["nthreads"] for worker in self._workers())

    def map(self, function: Callable[..., Result], blocks: Sequence[Any], *shared: Any) -> Iterator[Result]:
        threads = self.threads
        parcel, files = _pack((function, blocks, shared), self._space)
        self._check_limits(sum(map(len, files)))
        # As the result of a task it is sent to each worker once, and made again if its worker dies.
        job = self._client.submit(_Job, parcel, pure=False)
        tasks = slices(len(blocks), min(max(len(blocks) // (6 * threads), 1), _BLOCKS_PER_TASK))
        yield from chain.from_iterable(
            in_order(lambda task: self._client.submit(_run, job, task.start, task.stop, pure=False), tasks, 3 * threads)
        )

    def check_workers(self) -> None:
        self._workers()
        for address, problem in self._client.run(_problem_of, self._folder, _VERSION, on_error="return").items():
            if isinstance(problem, Exception):
                problem = f"it cannot run substrindex ({problem}); install {_VERSION} there"
            if problem:
                raise SchedulerError(f"the Dask worker {address}: {problem}")

    def _workers(self) -> list[dict[str, Any]]:
        if not self._client.nthreads():
            self._progress("Waiting for a Dask worker", 0, 0)
            self._client.wait_for_workers(1)
        return list(self._client.scheduler_info(n_workers=-1)["workers"].values())

    def _check_limits(self, mapped: int) -> None:
        """Dask counts mapped files as a worker's memory, and a worker that it pauses for them never resumes."""
        for worker in self._workers():
            if 0 < (worker["memory_limit"] or 0) < 1.5 * mapped:
                raise SchedulerError(
                    f"a Dask worker is limited to {readable_size(worker['memory_limit'])}, and would count"
                    f" {readable_size(mapped)} of mapped files against that; start it with --memory-limit 0"
                )


@contextmanager
def connect(address: str, space: Space, folder: Path, progress: Progress) -> Iterator[DaskCluster]:
    try:
        client = distributed.Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError, TypeError):
        raise SchedulerError(f"{address}: no Dask scheduler answers there; start one with `dask scheduler`") from None
    with client:
        try:
            cluster = DaskCluster(client, space, folder, progress)
            cluster.check_workers()
            yield cluster
        except distributed.KilledWorker:
            raise SchedulerError(
                f"{address}: its workers keep dying; see their logs, or give them more memory"
            ) from None
        except Exception as error:
            is_lost = isinstance(error, distributed.CancelledError | distributed.comm.CommClosedError)
            if client.status == "running" and not is_lost:
                raise
            raise SchedulerError(f"{address}: the Dask scheduler was lost; start it, and build again") from None


def _problem_of(folder: Path, wanted: str) -> str:
    if not folder.is_dir():
        return f"it cannot see {folder.parent.parent}; build into a folder that all share, at one path and as one user"
    return "" if wanted == _VERSION else f"it has substrindex {_VERSION}; install {wanted} there"


class _Job:
    """A stage's function, blocks and shared arguments. A worker maps their files once, for all its tasks."""

    def __init__(self, parcel: bytes) -> None:
        self._parcel = parcel

    def __reduce__(self) -> tuple[Any, ...]:
        return _Job, (self._parcel,)

    @cached_property
    def contents(self) -> Any:
        from threadpoolctl import threadpool_limits

        threadpool_limits(1)  # As in a local build. It is never lifted, since other tasks may be running.
        return _Unpacker(io.BytesIO(self._parcel)).load()


def _run(job: _Job, start: int, stop: int) -> list[Any]:
    function, blocks, shared = job.contents
    with always_compiling():
        return [function(block, *shared) for block in blocks[start:stop]]


def _pack(contents: object, space: Space) -> tuple[bytes, list[ScratchFile]]:
    """The pickle, and the files that it names. They last as long as they are held."""
    parcel, files = io.BytesIO(), dict[Path, ScratchFile]()
    copies: dict[int, tuple[Array, Array]] = {}

    class Packer(pickle.Pickler):
        def persistent_id(self, value: object) -> tuple[Any, ...] | None:
            if not isinstance(value, np.ndarray) or (value.nbytes < _BY_NAME and not scratch_file_of(value)):
                return None
            if not scratch_file_of(value) and id(value) not in copies:
                copies[id(value)] = value, space.mapped_zeros(value.shape, value.dtype)
                copies[id(value)][1][...] = value
            mapped = copies[id(value)][1] if id(value) in copies else value
            file = scratch_file_of(mapped)
            assert file is not None
            files[file.path] = file
            offset = mapped.ctypes.data - np.frombuffer(file, np.uint8).ctypes.data
            return file.path, mapped.shape, mapped.dtype, offset, mapped.strides, value.flags.writeable

    Packer(parcel, protocol=5).dump(contents)
    for file in files.values():
        file.flush()  # Another machine reads from the file server, not from our memory.
    return parcel.getvalue(), list(files.values())


class _Unpacker(pickle.Unpickler):
    @cached_property
    def _files(self) -> dict[Path, ScratchFile]:
        return {}

    def persistent_load(self, name: tuple[Any, ...]) -> Array:
        path, shape, dtype, offset, strides, writeable = name
        if path not in self._files:
            self._files[path] = map_file(path, mmap.ACCESS_COPY)
        array = np.ndarray(shape, dtype, self._files[path], offset, strides)
        array.setflags(write=writeable)  # Kernels are compiled for one or the other.
        return array

"""Runs the blocks of a stage side by side, with results that do not depend on how many run at once, or where."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from substrindex.runtime.kernels import always_compile, always_compiling
from substrindex.runtime.limits import available_cores

if TYPE_CHECKING:
    from substrindex.runtime.space import Space

Block = TypeVar("Block")
Result = TypeVar("Result")

Progress = Callable[[str, int, int], None]
"""Called with a stage's name, its finished steps, and its total steps (0 when unknown)."""


def silent(stage: str, done: int, total: int) -> None:
    """The progress callback that shows nothing."""


def slices(total: int, size: int) -> list[slice]:
    """Consecutive blocks of at most `size` items."""
    return [slice(start, min(start + size, total)) for start in range(0, total, size)]


def in_order(submit: Callable[[Block], Future[Result]], blocks: Iterable[Block], ahead: int) -> Iterator[Result]:
    """The result for each block. `ahead` bounds those that run or wait their turn, and so the memory that they hold."""
    running: deque[Future[Result]] = deque()
    for block in blocks:
        running.append(submit(block))
        if len(running) >= ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


class Remote(Protocol):
    @property
    def threads(self) -> int: ...

    def map(self, function: Callable[..., Result], blocks: Sequence[Any], *shared: Any) -> Iterator[Result]: ...


@dataclass(frozen=True)
class Workers:
    executor: ThreadPoolExecutor
    threads: int
    ahead: int
    space: "Space"
    progress: Progress = silent
    remote: Remote | None = None

    @property
    def breadth(self) -> int:
        """How many distributed blocks can run at once."""
        return self.remote.threads if self.remote else self.threads

    def map(
        self, stage: str | None, function: Callable[..., Result], blocks: Sequence[Block], *shared: Any
    ) -> Iterator[Result]:
        """`function(block, *shared)` for each block, in order. A stage with a name reports its progress."""
        return self._reporting(stage, self.stream(function, blocks, *shared), len(blocks))

    def stream(self, function: Callable[..., Result], blocks: Iterable[Block], *shared: Any) -> Iterator[Result]:
        """As `map`, for blocks that are still being made."""
        return in_order(lambda block: self.executor.submit(function, block, *shared), blocks, self.ahead)

    def distribute(
        self, stage: str | None, function: Callable[..., Result], blocks: Sequence[Block], *shared: Any
    ) -> Iterator[Result]:
        """As `map`, on other machines if there are any. The function can be imported, and changes no argument."""
        if self.remote is None:
            return self.map(stage, function, blocks, *shared)
        return self._reporting(stage, self.remote.map(function, blocks, *shared), len(blocks))

    def each_taking(self, size: int, purpose: str, remedy: str = "") -> "Workers":
        """These workers, running no more blocks at once than fit, if each takes so many bytes."""
        self.space.require(size, purpose, remedy)
        return replace(self, ahead=int(min(self.ahead, self.space.spare / max(size, 1))))

    def _reporting(self, stage: str | None, results: Iterator[Result], total: int) -> Iterator[Result]:
        report = self.progress if stage else silent
        for done in range(total):
            report(stage or "", done, total)
            yield next(results)
        report(stage or "", total, total)


class _Blas:
    """Its thread count belongs to the process, so it is put back only when the last of several builds has ended."""

    def __init__(self) -> None:
        self._builds, self._restore = 0, ExitStack()
        self._renew_lock()
        os.register_at_fork(after_in_child=self._renew_lock)

    def _renew_lock(self) -> None:
        self._lock = threading.Lock()

    @contextmanager
    def one_thread(self) -> Iterator[None]:
        from threadpoolctl import threadpool_limits

        with self._lock:  # Each build sets it, since a library may have been loaded after the first began.
            self._restore.enter_context(threadpool_limits(1, "blas"))
            self._builds += 1
        try:
            yield
        finally:
            with self._lock:
                self._builds -= 1
                if not self._builds:
                    self._restore.close()


_blas = _Blas()


@contextmanager
def start_workers(
    threads: int | None = None, progress: Progress = silent, space: "Space | None" = None, remote: Remote | None = None
) -> Iterator[Workers]:
    """Threads for a build. BLAS is held to one thread meanwhile, because its sums differ by thread count."""
    from substrindex.runtime.space import Space

    threads = threads or available_cores()
    executor = ThreadPoolExecutor(threads, initializer=always_compile)
    try:
        with _blas.one_thread(), always_compiling():
            yield Workers(executor, threads, 4 * threads, space or Space(), progress, remote)
    finally:
        executor.shutdown(cancel_futures=True)

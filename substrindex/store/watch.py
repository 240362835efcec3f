"""Keeps a mapped file from being read while or after another program writes over it, as `cp` does.

Such a file gives wrong answers, and SIGBUS where it has become shorter. A lease makes the writer wait in `open`.
One lease serves all calls of the next moment, so that a lookup makes no system call.
"""

import fcntl
import os
import signal
import threading
import weakref
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from substrindex.errors import StoreError

_LEASE_SECONDS = 0.05

_leases: "weakref.WeakSet[Lease]" = weakref.WeakSet()


class Lease:
    """Writers wait until the last reference to it is gone, but no longer than the system allows: 45 seconds."""

    def __init__(self, descriptor: int) -> None:
        self.descriptor = -1
        # A lease belongs to an open file, which duplicates and forks of a descriptor would share.
        self.descriptor = os.open(f"/proc/self/fd/{descriptor}", os.O_RDONLY)
        _leases.add(self)
        fcntl.fcntl(self.descriptor, fcntl.F_SETSIG, signal.SIGURG)  # The default, SIGIO, would end the process.
        fcntl.fcntl(self.descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)

    def __del__(self, close: Callable[[int], None] = os.close) -> None:
        descriptor, self.descriptor = self.descriptor, -1
        if descriptor >= 0:
            close(descriptor)


class Watch:
    """A call keeps what `hold` returns while it reads the mapping, and then asks `check` unless that is still `lease`.

    Their `is_whole` tells whether the bytes are still those that were opened, given whether the file was written to.
    It is asked only when the file has been touched.
    """

    def __init__(self, path: Path, descriptor: int) -> None:
        self.lease: Lease | None = None
        self.descriptor = os.dup(descriptor)
        weakref.finalize(self, os.close, self.descriptor)
        self._path, self._is_leased = path, False
        _watches.add(self)
        # Linux grants leases to a file's owner, on local disks, while nobody has the file open for writing.
        with suppress(AttributeError, OSError):
            self._keep(Lease(self.descriptor))
            self._is_leased = True
        self._status = os.fstat(self.descriptor)

    def hold(self, is_whole: Callable[[bool], bool]) -> Lease | None:
        """Raises StoreError if the file is no longer as it was opened."""
        lease = None
        try:
            lease = Lease(self.descriptor) if self._is_leased else None
        except BlockingIOError:
            raise self._overwritten() from None
        except OSError:
            pass  # It has another owner now, or descriptors have run out.
        try:
            self.check(is_whole)
            if lease:
                self._keep(lease)
            return lease
        finally:
            del lease  # A traceback would keep it.

    def check(self, is_whole: Callable[[bool], bool]) -> None:
        now, then = os.fstat(self.descriptor), self._status
        if now.st_ctime_ns != then.st_ctime_ns or now.st_size != then.st_size:  # A rename or chmod does this too.
            if now.st_size != then.st_size or not is_whole(now.st_mtime_ns != then.st_mtime_ns):
                raise self._overwritten()
            self._status = now

    def _keep(self, lease: Lease) -> None:
        timer = threading.Timer(_LEASE_SECONDS, setattr, (self, "lease", None))
        timer.daemon, self.lease = True, lease
        try:
            timer.start()
        except RuntimeError:  # The interpreter is shutting down, or may start no more threads.
            self.lease = None

    def _overwritten(self) -> StoreError:
        return StoreError(
            f"{self._path}: it was written over while open; open it again, and replace an index with mv, not cp"
        )


_watches: "weakref.WeakSet[Watch]" = weakref.WeakSet()


def _drop_leases() -> None:
    """A forked child has no timer to end them."""
    for lease in list(_leases):
        lease.__del__()
    for watch in list(_watches):
        watch.lease = None


os.register_at_fork(after_in_child=_drop_leases)

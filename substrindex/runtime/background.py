"""A thread for work that nobody waits for, and that must not hold up the calls of other threads."""

import gc
import os
import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress

_SWITCH_INTERVAL = 5e-5
"""A lookup gives up the GIL at dozens of numpy calls, and would wait the usual 5 ms to get it back each time."""
_NEVER = 2**31 - 1


class Background:
    """Runs jobs in turn. Its thread lives only while there are any, and takes no new one once the program ends."""

    def __init__(self) -> None:
        self._restore: Callable[[], None] | None = None
        self._reset()
        os.register_at_fork(after_in_child=self._reset)

    def _reset(self) -> None:
        self._lock, self._jobs, self._is_running = threading.Lock(), deque[Callable[[], object]](), False
        self._stop_giving_way()

    def submit(self, job: Callable[[], object]) -> None:
        with self._lock:
            self._jobs.append(job)
            if not self._is_running:
                with suppress(RuntimeError):  # No thread can be had, or the program is ending.
                    threading.Thread(target=self._run, name="substrindex compiler", daemon=False).start()
                    self._is_running = True

    def _run(self) -> None:
        self._give_way()
        while job := self._next():
            with suppress(Exception):  # A caller that needs the result does the work itself, and sees the error.
                job()

    def _next(self) -> Callable[[], object] | None:
        with self._lock:
            if self._jobs and threading.main_thread().is_alive():
                return self._jobs.popleft()
            self._stop_giving_way()
            self._is_running = False
            return None

    def _give_way(self) -> None:
        """Hand the GIL over at once, and put off full collections, which hold it for 60 ms among numba's objects."""
        interval, thresholds = sys.getswitchinterval(), gc.get_threshold()

        def restore() -> None:
            sys.setswitchinterval(interval)
            gc.set_threshold(*thresholds)

        self._restore = restore
        sys.setswitchinterval(min(interval, _SWITCH_INTERVAL))
        gc.set_threshold(*thresholds[:2], _NEVER)

    def _stop_giving_way(self) -> None:
        if self._restore:
            self._restore()
        self._restore = None

"""The exit status of a command that replaces a file is 0 exactly if it did."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from substrindex.errors import SubstrindexError
from substrindex.runtime.workers import Progress

from .output import discard, note
from .progress import showing_progress

UNCHANGED = 3
"""The status of an `add` that found nothing new. Errors have 1, and mistakes of usage 2."""


@contextmanager
def changing() -> Iterator[Progress]:
    """Shows the stages. Once the new file is all but written, a signal no longer ends the command."""
    from substrindex.store.writer import WRITING

    with showing_progress() as show:

        def progress(stage: str, done: int, total: int) -> None:
            show(stage, done, total)
            if stage == WRITING:
                for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                    signal.signal(number, signal.SIG_IGN)

        yield progress


@contextmanager
def reporting_change() -> Iterator[None]:
    """A summary that cannot be made or printed does not undo the change."""
    try:
        yield
        sys.stdout.flush()
    except (OSError, MemoryError, SubstrindexError) as error:
        discard(sys.stdout)
        if not isinstance(error, BrokenPipeError):
            note(f"substrindex: the file was written, but its summary was not: {error}")

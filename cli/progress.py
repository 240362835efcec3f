"""Shows a long command's stages on stderr: bars on a terminal, a line a stage elsewhere."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from substrindex.runtime.workers import Progress

from .output import note

_QUIET_SECONDS = 3


@contextmanager
def showing_progress() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield from _logging()
        return

    from rich import progress as rich
    from rich.console import Console

    columns = (rich.TextColumn("{task.description}", markup=False), rich.BarColumn(), rich.TimeElapsedColumn())
    with rich.Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=5) as bars:
        tasks: dict[str, rich.TaskID] = {}

        def draw(stage: str, done: int, total: int) -> None:
            if stage not in tasks:
                for task in tasks.values():
                    bars.update(task, completed=1, total=1)
                tasks[stage] = bars.add_task(stage, total=None)
            bars.update(tasks[stage], completed=done, total=total or None)

        yield draw


def _logging() -> Iterator[Progress]:
    """Stages wait until the command has run for a while, so that a quick refusal leaves one line in a log."""
    stages: dict[str, bool] = {}
    due = time.monotonic() + _QUIET_SECONDS

    def flush() -> None:
        for stage in [stage for stage, shown in list(stages.items()) if not shown]:
            stages[stage] = True
            note(f"{stage} ...")

    def log(stage: str, done: int, total: int) -> None:
        stages.setdefault(stage, False)
        if time.monotonic() > due or stage.startswith("Waiting"):
            flush()

    yield log
    flush()

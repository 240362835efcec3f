"""What the benchmarks share: timing a process or a call, and printing a table."""

import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

COMMAND = str(Path(sys.executable).with_name("substrindex"))


class Run(NamedTuple):
    seconds: float
    peak_bytes: int
    output: str


# A child's peak memory starts from its parent's size, so a small process stands in between.
_MEASURE = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(f"\\n{time.perf_counter() - started} {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss}", end="")
"""


def run(command: Sequence[object]) -> Run:
    """The wall time and peak resident memory of a whole process."""
    result = subprocess.run([sys.executable, "-c", _MEASURE, *map(str, command)], capture_output=True, text=True)
    if result.returncode:
        sys.exit(result.stderr)
    output, _, figures = result.stdout.rpartition("\n")
    seconds, peak = figures.split()
    return Run(float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024), output)


def best_seconds(call: Callable[[], object], repeats: int = 3) -> float:
    """The fastest of some calls, after one that warms up."""
    times = []
    for _ in range(repeats + 1):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return min(times[1:])


def row(*cells: object) -> None:
    print(
        "| " + " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )


def header(*names: str) -> None:
    row(*names)
    print("|---" * len(names) + "|")

"""A race is one feature through one interface, timed by turns with a peer or with the least that the machine needs."""

import pickle
import time
from collections import deque
from collections.abc import Callable, Sequence
from typing import NamedTuple

Work = Callable[[], float]
"""Does some work, and returns the seconds that a unit of it took."""

_SECONDS_A_ROUND = 0.15


class Rival(NamedTuple):
    name: str
    work: Work

    def __add__(self, other: "Rival") -> "Rival":
        return Rival(f"{self.name} + {other.name}", lambda: self.work() + other.work())


class Race(NamedTuple):
    name: str
    """The interface, the feature, and then its cases, as in `call lookup rare blend`."""
    ours: Work
    rival: Rival
    unit: str = "call"

    def run(self, rounds: int) -> tuple[float, float]:
        """Each side's best time. A slow race stops early."""
        if self.name.startswith(("call", "batch", "cli build", "cli add")):
            self.ours()  # Loads the kernels, or compiles them.
        deadline, turns = time.perf_counter() + _SECONDS_A_ROUND * rounds, []
        while len(turns) < rounds and (not turns or time.perf_counter() < deadline):
            turns.append((self.ours(), self.rival.work()))
        ours, theirs = map(min, zip(*turns, strict=True))
        return ours, theirs


def once(call: Callable[[], object], units: float = 1) -> Work:
    def work() -> float:
        started = time.perf_counter()
        call()
        return (time.perf_counter() - started) / units

    return work


def each(call: Callable, items: Sequence, units: float | None = None) -> Work:
    """A call for each item, with the results dropped."""
    return once(lambda: deque(map(call, items), maxlen=0), units or len(items))


def unpickling(call: Callable, items: Sequence, units: float | None = None) -> Rival:
    """The floor for a call that returns many objects: making them, with nothing to look up."""
    return Rival("unpickling the answer", lambda: each(pickle.loads, [pickle.dumps(call(i)) for i in items], units)())

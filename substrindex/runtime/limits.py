"""How much of the machine this process may use, in a container, a service or a batch job too."""

import math
import os
import resource
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

_OWN_CGROUPS, _CGROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def available_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cores, *_cpu_quotas()])


def total_memory() -> int:
    import psutil

    address_space = resource.getrlimit(resource.RLIMIT_AS)[0]
    limits = [address_space] if address_space > 0 else []
    for folder in _cgroups("memory"):
        limits += _numbers(folder / "memory.max") + _numbers(folder / "memory.limit_in_bytes")
    return min([int(psutil.virtual_memory().total), *limits])


def free_memory() -> int:
    import psutil

    return max(0, min(int(psutil.virtual_memory().available), total_memory() - int(psutil.Process().memory_info().rss)))


@cache
def _cpu_quotas() -> list[int]:
    """In cores, rounded up."""
    files = ("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
    shares = ([number for name in files for number in _numbers(folder / name)] for folder in _cgroups("cpu"))
    return [math.ceil(share[0] / share[1]) for share in shares if len(share) == 2]


def _cgroups(controller: str) -> Iterator[Path]:
    """The folder of every cgroup, of version 1 or 2, that this process is in."""
    for line in _OWN_CGROUPS.read_text().splitlines() if _OWN_CGROUPS.exists() else []:
        _, controllers, name = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            group = Path(name.lstrip("/"))
            yield from (_CGROUPS / controllers / each for each in (group, *group.parents))


def _numbers(path: Path) -> list[int]:
    """Without `max` and -1, which stand for no limit."""
    with suppress(OSError):
        return [int(word) for word in path.read_text().split() if word.isdigit()]
    return []

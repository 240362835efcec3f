"""Builds one corpus in several ways, and checks that all give the same index.

    python -m benchmarks scale CORPUS --way= --way="--memory 2G" --dask 2

`--dask N` adds a build on a scheduler and N one-thread workers, which it starts on loopback. Own memory is what is
resident apart from mapped files, sampled 50 times a second; only Linux tells it.
"""

import argparse
import json
import shlex
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import psutil

from benchmarks.shared.measuring import COMMAND, header, row, run
from substrindex.store import Store


def processor_seconds(processes: Sequence[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def measure(name: str, arguments: list[str], path: Path, others: Sequence[psutil.Process] = ()) -> str:
    """Prints a row, and returns the index's build id."""
    path.unlink(missing_ok=True)
    before, started, own, resident = processor_seconds(others), time.perf_counter(), 0, 0
    with psutil.Popen([COMMAND, "build", *arguments, "-o", path, "--json"], stdout=subprocess.PIPE) as build:
        while build.status() != psutil.STATUS_ZOMBIE:
            memory = build.memory_info()
            own, resident = max(own, memory.rss - memory.shared), max(resident, memory.rss)
            time.sleep(0.02)
        seconds, here = time.perf_counter() - started, processor_seconds([build])
        info = json.loads(build.stdout.read())
    size = info["characters"]
    sizes = f"{size:,}", f"{info['groups']:,}", info["bytes"] / 1e9
    memories = own / 1e9, resident / 1e9, resident / size
    row(name, *sizes, seconds, 1e6 * seconds / size, *memories, here, float(processor_seconds(others) - before))
    return Store(path, "index").build_id


def on_dask(workers: int, arguments: list[str], path: Path) -> str:
    from distributed import LocalCluster

    options = {"threads_per_worker": 1, "memory_limit": 0, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=workers, **options) as cluster:
        scheduler = ["--scheduler", cluster.scheduler_address]
        # Workers outlive builds, and have their imports behind them.
        run([COMMAND, "build", "-o", path.with_name("sample.h5"), *scheduler])
        others = [psutil.Process(), *psutil.Process().children(recursive=True)]
        return measure(f"{workers} Dask workers", [*arguments, *scheduler], path, others)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--options", default="", help="of every build")
    parser.add_argument("--way", action="append", default=[], help="more options, for one build")
    parser.add_argument("--dask", type=int, metavar="N")
    parser.add_argument("--keep", type=Path, help="where to leave the index")
    args = parser.parse_args()
    arguments = [args.corpus, *shlex.split(args.options)]
    memories = "own memory, GB", "with mapped files, GB", "bytes a character"
    times = "processor seconds here", "in Dask"
    header("way", "characters", "groups", "file, GB", "seconds", "µs a character", *memories, *times)
    with tempfile.TemporaryDirectory(dir=".") as folder:
        path = args.keep or Path(folder) / "index.h5"
        run([COMMAND, "build", "-o", path])  # Compiles, if that is still to do.
        ids = [measure(way or "default", [*arguments, *shlex.split(way)], path) for way in args.way]
        ids += [on_dask(args.dask, arguments, path)] if args.dask else []
    if len(ids) > 1:
        print("\nThe indexes are the same." if len(set(ids)) == 1 else f"\nThe indexes DIFFER: {ids}")


if __name__ == "__main__":
    main()

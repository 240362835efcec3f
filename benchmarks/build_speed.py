"""Times whole builds against a peer's command, taking turns.

    python -m benchmarks build_speed CORPUS --options=--paper --peer "python stock.py CORPUS"

A peer that prints JSON with `seconds` or `total` is taken at its word, which leaves out its start-up.
"""

import argparse
import json
import shlex
import statistics
import tempfile
from pathlib import Path

from benchmarks.shared.measuring import COMMAND, Run, header, row, run


def own_time(peer: Run) -> float:
    last = peer.output.strip().rpartition("\n")[2]
    report = json.loads(last) if last.startswith("{") else {}
    return float(report.get("seconds") or report.get("total") or peer.seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--options", default="", help="of substrindex build")
    parser.add_argument("--peer", required=True)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    ours, theirs = [], []
    with tempfile.TemporaryDirectory(dir=".") as folder:
        output = ["-o", Path(folder) / "index.h5"]
        run([COMMAND, "build", *output])  # Compiles, if that is still to do.
        for _ in range(args.rounds):
            ours.append(run([COMMAND, "build", args.corpus, *shlex.split(args.options), *output]))
            theirs.append(run(shlex.split(args.peer)))
    seconds, whole = (statistics.median(each.seconds for each in runs) for runs in (ours, theirs))
    peer = statistics.median(map(own_time, theirs))
    header("substrindex, s", "peak memory, GB", "peer by its own clock, s", "times as fast", "peer's process, s")
    row(seconds, ours[-1].peak_bytes / 1e9, peer, peer / seconds, whole)


if __name__ == "__main__":
    main()

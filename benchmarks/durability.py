"""Kills real builds, runs them out of disk, and reads through them, then prints whether the earlier index held.

    python -m benchmarks durability CORPUS

The full disk is a limit on the size of a file, or with --small-disk a folder on a file system that has room for
one index and not for two.
"""

import argparse
import resource
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import substrindex
from benchmarks.shared.measuring import COMMAND, header, row, run

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("corpus")
parser.add_argument("--kills", type=int, default=24)
parser.add_argument("--small-disk", type=Path, metavar="FOLDER")
args = parser.parse_args()


def build_command(path, seed):
    return [COMMAND, "build", args.corpus, "-o", path, "--seed", str(seed)]


def start_build(path, prepare=None):
    """Its seed differs from the earlier index's, so a mix of the two would show."""
    return subprocess.Popen(
        build_command(path, 1), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, preexec_fn=prepare
    )


def answers(index):
    return index.build_id, [index.query(string) for string in strings]


def state(path):
    try:
        with substrindex.open(path) as index:
            index.verify()
            found = answers(index)
    except substrindex.SubstrindexError:
        return "BROKEN"
    return next((name for name, expected in known.items() if found == expected), "MIXED")


def leftovers(path):
    return sum(each.is_file() and each != path for each in path.parent.rglob("*"))


def report(trial, outcomes, remark=""):
    held = set(outcomes) <= known.keys()
    row(trial, len(outcomes), ", ".join(f"{n} {name}" for name, n in Counter(outcomes).items()), remark, held)
    verdicts.append(held)


def interrupt(path, number, times, seconds):
    outcomes, most_left, stopped = [], 0, 0
    for moment in range(times):
        shutil.copy(earlier, path)
        build = start_build(path, lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        time.sleep(1.1 * seconds * (moment + 0.5) / times)  # A little past the end, so as to straddle the rename.
        build.send_signal(number)
        build.communicate()
        stopped += build.returncode != 0
        outcomes.append(state(path))
        most_left = max(most_left, leftovers(path))
    report(number.name, outcomes, f"{stopped} stopped early; most files left behind: {most_left}")


def fill_disk(trial, path, prepare=None):
    shutil.copy(earlier, path)
    build = start_build(path, prepare)
    last_line = build.communicate()[1].strip().rpartition("\n")[2].replace(f"{path.parent}/", "")
    outcome = state(path) if build.returncode == 1 and not leftovers(path) else "NOT REFUSED CLEANLY"
    report(trial, [outcome], last_line)


def read_through_a_rebuild(path):
    shutil.copy(earlier, path)
    with substrindex.open(path) as kept:
        build, fresh, held = start_build(path), [], []
        while build.poll() is None:
            fresh.append(state(path))
            held.append("old" if answers(kept) == known["old"] else "MIXED")
        report("opening anew during a rebuild", [*fresh, state(path)])
        report("staying open during a rebuild", [*held, "old" if answers(kept) == known["old"] else "MIXED"])


with tempfile.TemporaryDirectory() as folder:
    earlier, later, target = Path(folder, "old.h5"), Path(folder, "new.h5"), Path(folder, "trial", "index.h5")
    target.parent.mkdir()
    seconds = min(run(build_command(path, seed)).seconds for seed, path in enumerate([earlier, later]))
    strings = [term.string for term in substrindex.open(earlier).terms(5)]
    strings.append("".join(strings))
    known = {"old": answers(substrindex.open(earlier)), "new": answers(substrindex.open(later))}
    size, verdicts = earlier.stat().st_size, []
    print(f"A build takes {seconds:.1f} s and writes {size / 1e6:.0f} MB.\n")

    header("trial", "times", "the index afterwards", "remarks", "held")
    interrupt(target, signal.SIGINT, 3, seconds)
    interrupt(target, signal.SIGTERM, 3, seconds)
    interrupt(target, signal.SIGKILL, args.kills, seconds)
    fill_disk("file size limit", target, lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size // 2,) * 2))
    if args.small_disk:
        with tempfile.TemporaryDirectory(dir=args.small_disk) as small:
            fill_disk("full disk", Path(small, "index.h5"))
    read_through_a_rebuild(target)
sys.exit(not all(verdicts))

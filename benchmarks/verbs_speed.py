"""Time and memory of a verb build on a generated table of the size of the paper's Web table.

python -m benchmarks verbs_speed TABLE.tsv [--paper] [--threads N]

The table is generated if the file does not exist. The build has one PLSI run.
"""

import argparse
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from substrindex import verbs
from substrindex.verbs.words import CASES

PAIRS, VERBS, NOUNS = 9_600_000, 13_700, 343_000
TOPICS = 2_000


def zipf(size, offset):
    weights = 1 / (np.arange(size) + offset)
    return weights / weights.sum()


def generate(path):
    """Verbs and nouns follow Zipf's law. Half of the draws take the noun from one of the verb's three topics."""
    random = np.random.default_rng(0)
    senses = random.integers(TOPICS, size=(VERBS, 3))
    cells = np.arange(NOUNS) % VERBS * NOUNS + np.arange(NOUNS)  # Every word occurs.
    while len(np.unique(cells)) < PAIRS:
        verb = random.choice(VERBS, 4_000_000, p=zipf(VERBS, 8))
        general = random.choice(NOUNS, len(verb), p=zipf(NOUNS, 30))
        topic = senses[verb, random.choice(3, len(verb), p=[0.6, 0.3, 0.1])]
        topical = random.choice(NOUNS // TOPICS, len(verb), p=zipf(NOUNS // TOPICS, 3)) * TOPICS + topic
        cells = np.concatenate([cells, verb * NOUNS + np.where(random.random(len(verb)) < 0.5, general, topical)])
    distinct, first, counts = np.unique(cells, return_index=True, return_counts=True)
    kept = np.sort(np.argsort(first)[:PAIRS])
    names = [chr(0x4E00 + verb % 117) + chr(0x5E00 + verb // 117) + "する" for verb in range(VERBS)]
    with path.open("w", encoding="utf-8") as out:
        # Every count is 2 or more, so that --paper drops nothing and works at the full size.
        for cell, count in zip(distinct[kept].tolist(), (counts[kept] + 1).tolist(), strict=True):
            verb, noun = divmod(cell, NOUNS)
            out.write(f"{names[verb]}\t{CASES[noun % len(CASES)]}\t名{noun // len(CASES)}\t{count}\n")


def measure(table, paper, threads):
    starts = {}

    def note_start(stage, done, total):
        starts.setdefault(stage, time.perf_counter())

    with tempfile.TemporaryDirectory() as folder:
        summary = verbs.build(table, Path(folder) / "v.h5", paper=paper, runs=1, threads=threads, progress=note_start)
    times = np.diff([*starts.values(), time.perf_counter()])
    seconds = dict(zip(starts, times, strict=True))
    print(summary)
    for stage, spent in seconds.items():
        print(f"  {stage:24}{spent:7.1f} s")
    coclustering = sum(seconds.get(stage, 0) for stage in ("Weighting", "Comparing verbs", "Co-clustering"))
    plsi = sum(spent for stage, spent in seconds.items() if "PLSI" in stage)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"co-clustering {coclustering:.1f} s, PLSI {plsi:.1f} s, all {times.sum():.1f} s, peak {peak / 1e9:.2f} GB")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", type=Path)
    parser.add_argument("--paper", action="store_true")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    if not arguments.table.exists():
        with ProcessPoolExecutor(1) as other:  # So that its memory does not count.
            other.submit(generate, arguments.table).result()
    measure(arguments.table, arguments.paper, arguments.threads)


if __name__ == "__main__":
    main()

"""The slowest of many single calls in a fresh process that has no compiled kernel yet.

python -m benchmarks stalls INDEX.h5 TEXT... [--warm-up]

The strings are stretches of TEXT, a third of them with a character added.
"""

import argparse
import os
import random
import tempfile
import time
from itertools import islice

import numpy as np

import substrindex
from benchmarks.shared.measuring import header, row

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("index")
parser.add_argument("text", nargs="+")
parser.add_argument("--calls", type=int, default=100_000)
parser.add_argument("--warm-up", action="store_true")
args = parser.parse_args()

draw, text = random.Random(0), " ".join(document.text for document in islice(substrindex.read(*args.text), 500))
starts = draw.choices(range(len(text)), k=args.calls)
strings = [text[start : start + draw.randint(2, 7)] + draw.choice(["", "", draw.choice(text)]) for start in starts]
with tempfile.TemporaryDirectory() as os.environ["NUMBA_CACHE_DIR"]:
    index, started = substrindex.open(args.index), time.perf_counter()
    if args.warm_up:
        index.warm_up()
        print(f"warm_up took {time.perf_counter() - started:.1f} s\n")
    calls = [index.lookup] * 6 + [index.query, index.neighbors, index.annotate, index.segment]
    times = np.empty(len(strings))
    for number, string in enumerate(strings):
        started = time.perf_counter()
        calls[number % len(calls)](string)
        times[number] = 1000 * (time.perf_counter() - started)

header(
    "first call, ms", "slowest after it, ms", "its number", "calls over 50 ms", "mean of the first 1,000", "of the last"
)
later = times[1:]
row(times[0], later.max(), later.argmax() + 2, (later > 50).sum(), later[:1000].mean(), later[-1000:].mean())

"""How large an index's model is, and how often it answers as the index does.

python -m benchmarks model INDEX.h5 TEXT...

TEXT is any input that `build` takes, best one that the index has not seen.
"""

import argparse
import tempfile
import time
from itertools import islice
from pathlib import Path

import numpy as np

import substrindex
from benchmarks.shared.measuring import header, row

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("index")
parser.add_argument("text", nargs="+")
parser.add_argument("--lines", type=int, default=5000)
parser.add_argument("--min-count", type=int)
args = parser.parse_args()

index = substrindex.open(args.index)
lines = (line for document in substrindex.read(*args.text) for line in document.text.splitlines() if line.strip())
texts = list(islice(lines, args.lines))
with tempfile.TemporaryDirectory() as folder:
    started = time.perf_counter()
    exported = substrindex.export(index, Path(folder, "model.h5"), to="model", min_count=args.min_count)
    seconds, model = time.perf_counter() - started, substrindex.open(Path(folder, "model.h5"))

header("index, MB", "model, MB", "strings", "export, s", "lines split alike")
alike = np.mean([a == b for a, b in zip(index.segment_many(texts), model.segment_many(texts), strict=True)])
row(index.info().bytes / 1e6, model.info().bytes / 1e6, f"{exported.strings:,}", seconds, f"{alike:.2%}")

print()
phrases = np.array([phrase.string for phrases in index.annotate_many(texts) for phrase in phrases], object)
header("phrases that the index has", "view", "share", "same class", "mean cosine", "top 10 neighbors shared")
origins = np.array(index.origins(phrases))
for origin in ("stored", "projected", "composed"):
    some = phrases[origins == origin]
    for view in index.views if len(some) else ():
        same = np.mean(index.cluster_ids(some, view=view) == model.cluster_ids(some, view=view))
        cosine = (index.vectors(some, view=view) * model.vectors(some, view=view)).sum(axis=1).mean()
        lists = [
            [{neighbor.string for neighbor in each.neighbors(string, view=view)} for each in (index, model)]
            for string in list(dict.fromkeys(some))[:300]
        ]
        shared = sum(len(ours & theirs) for ours, theirs in lists) / max(sum(len(ours) for ours, _ in lists), 1)
        row(origin, view, f"{len(some) / len(phrases):.1%}", f"{same:.1%}", f"{cosine:.3f}", f"{shared:.1%}")

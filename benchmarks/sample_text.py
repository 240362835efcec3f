"""Writes any amount of new text as JSON Lines, sampled from a character 5-gram model of real corpora.

python -m benchmarks sample_text 1000000000 CORPUS... > billion.jsonl
"""

import argparse
import json
import sys

import numpy as np

import substrindex

CONTEXT = 4
DOCUMENT, AT_ONCE = 2500, 8000

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("characters", type=int)
parser.add_argument("corpora", nargs="+")
args = parser.parse_args()

text = "\n".join(document.text for document in substrindex.read(*args.corpora))
points = np.frombuffer(text.encode("utf-32-le"), np.uint32)
numbers = (np.cumsum(np.bincount(points) > 0) - 1).astype(np.uint16).take(points)
contexts = np.zeros(len(points), np.uint64)  # What stands before each position, with the text as a ring.
for back in range(1, CONTEXT + 1):
    contexts = contexts << np.uint64(16) | np.roll(numbers, back)
order = np.argsort(contexts, kind="stable").astype(np.int32)
starts = np.flatnonzero(np.append(True, np.diff(contexts[order]) != 0))
sizes = np.diff(starts, append=len(order))
alike = np.empty((len(points), 2), np.int32)  # For each position, the range in `order` with the same context.
alike[order, 0], alike[order, 1] = np.repeat(starts, sizes), np.repeat(sizes, sizes)

random = np.random.default_rng(0)
for done in range(0, args.characters // DOCUMENT, AT_ONCE):
    places = random.integers(len(points), size=min(AT_ONCE, args.characters // DOCUMENT - done))
    sampled = np.empty((DOCUMENT, len(places)), np.uint32)
    for step in sampled:
        first, size = alike.take(places, axis=0, mode="wrap").T
        places = order.take(first + (random.random(len(places)) * size).astype(np.int32))
        step[:] = points.take(places)
        places += 1
    for number, document in enumerate(np.ascontiguousarray(sampled.T), done):
        record = {"id": str(number), "text": document.tobytes().decode("utf-32-le")}
        sys.stdout.buffer.write(json.dumps(record, ensure_ascii=False).encode() + b"\n")

"""Damages an index in many ways and puts every call to it, in a process of its own because it might crash.

    python damage.py INDEX.h5 interpreted|compiled SEED ROUNDS

It prints one line for each fault, then how many damaged files it tried.
"""

import faulthandler
import io
import json
import random
import resource
import sys
import traceback
import warnings
from pathlib import Path

import numpy as np

import substrindex
from substrindex.query.records import plain
from substrindex.runtime import kernels
from substrindex.store import Store

STRINGS = ["徳川家康", "の", "関ヶ原", "た。豊臣", "徳川秀吉", "sat on", "the", "mat", "gardens dog", "Ж"]
TEXT = "徳川家康は大坂に城を築いた。 the cat sat on gardens ."
CALLS = {
    "info": lambda index: index.info(),
    "query": lambda index: [index.query(string) for string in STRINGS],
    "raw": lambda index: [index.query(string, raw=True, exact=True) for string in STRINGS[::3]],
    "among": lambda index: index.neighbors(TEXT, among=STRINGS),
    "counts": lambda index: index.counts(STRINGS * 2),
    "vectors": lambda index: index.vectors(STRINGS),
    "cluster_ids": lambda index: index.cluster_ids(STRINGS, clusters=2),
    "similarity": lambda index: index.similarity("の the", "the の"),
    "clusters": lambda index: index.clusters(),
    "members": lambda index: index.members(0, raw=True),
    "cluster_map": lambda index: index.cluster_map(),
    "concordance": lambda index: [index.concordance(string) for string in STRINGS],
    "documents": lambda index: list(index.documents()),
    "search": lambda index: [index.search(pattern) for pattern in ("*の*", "the *")],
    "collocations": lambda index: [index.collocations(string) for string in STRINGS[:2]],
    "sides": lambda index: [index.sides(string) for string in STRINGS],
    "completions": lambda index: [index.completions(string) for string in ("徳", "の", "the")],
    "terms": lambda index: index.terms(),
    "expand": lambda index: index.expand(["家康 cat", "秀吉 dog"]),
    "annotate": lambda index: index.annotate(TEXT),
    "class_features": lambda index: index.class_features(TEXT),
    "export": lambda index: export(index, "word2vec") + export(index, "mkcls"),
}


def export(index, to):
    substrindex.export(index, out := io.BytesIO(), to=to)
    return [float("nan") for word in out.getvalue().split() if word in (b"nan", b"inf", b"-inf")]


def damages(path, draw, rounds):
    """What was done, and the bytes that result."""
    store = Store(path, "index")
    whole, extents = path.read_bytes(), store._extents
    structure = np.ones(len(whole), bool)
    for offset, size in extents.values():
        structure[offset : offset + size] = False
    places = {name: range(offset, offset + size) for name, (offset, size) in extents.items() if size}
    structure = np.flatnonzero(structure & (np.frombuffer(whole, np.uint8) > 0)).tolist()
    for name, offsets in places.items():
        if store[name].dtype.kind == "f":  # Flipped bits seldom make these values.
            for value in (np.nan, np.inf):
                values = store[name].copy()
                values.flat[::3] = value
                yield f"{name} with {value}", whole[: offsets.start] + values.tobytes() + whole[offsets.stop :]
    for turn in range(rounds):
        for name, offsets in places.items():
            # One byte of a large table is seldom read, so most turns damage many.
            changed = bytearray(whole)
            for offset in draw.sample(offsets, 1 + len(offsets) // [12, 60, 10**9][turn % 3]):
                changed[offset] ^= draw.choice([0x01, 0x40, 0x7F, 0x80, 0xFF])
            yield f"{name} in round {turn}", changed
        for offset in draw.sample(structure, 25):
            yield (
                f"byte {offset}",
                whole[:offset] + bytes([whole[offset] ^ 1 << draw.randrange(8)]) + whole[offset + 1 :],
            )
        for size in (draw.randrange(200), draw.randrange(len(whole)), len(whole) - 1 - turn):
            yield f"cut to {size}", whole[:size]


def peak_bytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def faults_of(path):
    try:
        index = substrindex.open(path)
    except substrindex.StoreError:
        return
    for name, call in CALLS.items():
        peak = peak_bytes()
        try:
            json.dumps(plain(call(index)), allow_nan=False, default=lambda value: value.tolist())
        except substrindex.SubstrindexError:
            pass
        except Exception as error:
            frames = [frame.name for frame in traceback.extract_tb(error.__traceback__)]
            yield f"{name}: {error!r:.100} in {frames[-3:]}"
        if peak_bytes() > peak + 10**9:
            yield f"{name}: a stored number decided how much memory it took"
    try:
        index.verify()
        yield "verify passed"
    except substrindex.StoreError:
        pass


def main(path, mode, seed, rounds):
    if mode == "interpreted":
        kernels.keep_interpreting()
    else:
        kernels.always_compile()
    for call in CALLS.values():
        call(substrindex.open(path))
    warnings.simplefilter("error")
    tried = 0
    for what, content in damages(path, random.Random(seed), rounds):
        faulthandler.dump_traceback_later(60, exit=True)
        print(what, file=sys.stderr)
        damaged = path.with_name(f"{mode}.h5")
        damaged.write_bytes(content)
        for fault in faults_of(damaged):
            print(f"{what}: {fault}", flush=True)
        damaged.unlink()
        tried += 1
    print(tried)


if __name__ == "__main__":
    faulthandler.enable()
    main(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]), int(sys.argv[4]))

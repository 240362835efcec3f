"""The token F1 of `segment` on split sentences, and how many of the first terms outlast a shuffle of the documents.

python -m benchmarks words INDEX.h5 [--gold SENTENCES.jsonl] [--shuffle]

A line of the gold file has a `text` and its `words`.
"""

import argparse
import json
import random
import tempfile
from itertools import accumulate, pairwise
from pathlib import Path

import substrindex
from benchmarks.shared.measuring import row

_TERMS = 1000


def spans(words: list[str]) -> set[tuple[int, int]]:
    return set(pairwise(accumulate(map(len, " ".join(words).split()), initial=0)))


def token_f1(index: substrindex.Index, gold: Path) -> float:
    sentences = list(map(json.loads, gold.read_text(encoding="utf-8").splitlines()))
    found = map(spans, index.segment_many([sentence["text"] for sentence in sentences]))
    pairs = list(zip(found, (spans(sentence["words"]) for sentence in sentences), strict=True))
    return 2 * sum(len(ours & right) for ours, right in pairs) / sum(len(ours) + len(right) for ours, right in pairs)


def terms_kept(index: substrindex.Index) -> float:
    documents = [index.document(number).text for number in range(index.info().documents)]
    random.Random(0).shuffle(documents)
    with tempfile.TemporaryDirectory(dir=".") as folder:
        shuffled = substrindex.build(documents, Path(folder) / "shuffled.h5")
        before, after = ({term.string for term in each.terms(_TERMS)} for each in (index, shuffled))
    return len(before & after) / len(before)


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("index", type=substrindex.open)
parser.add_argument("--gold", type=Path)
parser.add_argument("--shuffle", action="store_true")
args = parser.parse_args()
if args.gold:
    row("token F1", f"{token_f1(args.index, args.gold):.3f}")
if args.shuffle:
    row(f"of the first {_TERMS:,} terms, kept after a shuffle", f"{terms_kept(args.index):.3f}")

"""What fast answers cost besides time: the recall of `neighbors`, and the private memory of forked workers.

python -m benchmarks recall_and_forks INDEX.h5
"""

import argparse
import multiprocessing
import random

import psutil

import substrindex
from benchmarks.shared.drawing import Drawn


def measure_recall(index: substrindex.Index, queries: list[str]) -> None:
    for raw in (False, True):
        found, exact = (
            [{n.string for n in index.neighbors(q, raw=raw, exact=e)} for q in queries] for e in (False, True)
        )
        recall = sum(len(a & b) for a, b in zip(found, exact, strict=True)) / sum(map(len, exact))
        print(f"Recall@10 of neighbors{', raw' * raw}: {recall:.3f}", flush=True)


def private_memory_added(index: substrindex.Index, strings: list[str], together, results) -> None:
    before = psutil.Process().memory_full_info().uss
    for _ in range(3):
        index.cluster_ids(strings)
        index.vectors(strings[:10_000])
    for string in strings[:300]:
        index.query(string)
    together.wait()  # A page that only the last worker still maps would count as its own.
    results.put(psutil.Process().memory_full_info().uss - before)
    together.wait()


def measure_forks(index: substrindex.Index, strings: list[str]) -> None:
    index.cluster_ids(strings)
    context = multiprocessing.get_context("fork")
    together, results = context.Barrier(8), context.Queue()
    workers = [context.Process(target=private_memory_added, args=(index, strings, together, results)) for _ in range(8)]
    for worker in workers:
        worker.start()
    most = max(results.get(timeout=300) for _ in workers)
    print(f"Eight forked workers add at most {most / 1e6:.0f} MB each, {most / index.info().bytes:.1%} of the index.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("index")
    index = substrindex.open(parser.parse_args().index)
    strings = Drawn(index, 2_000_000).strings
    terms = [term.string for term in index.terms(20_000)]
    measure_recall(index, random.Random(0).choices(terms, k=200) + strings["stored"][:100])
    # In a new process, or the workers would be charged for copying this one's heap of strings.
    mixed = [string for kind in ("stored", "rare", "unseen") for string in strings[kind][:30_000]]
    parent = multiprocessing.get_context("spawn").Process(target=measure_forks, args=(index, mixed))
    parent.start()
    parent.join()


if __name__ == "__main__":
    main()

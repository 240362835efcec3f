"""Scores `terms` and `expand` against a table of labelled strings, as `score.py` reads it.

    python -m benchmarks discovery INDEX.h5 LABELS.tsv --task article_category [--peer MODEL.kv]

terms: the share of the first terms of three characters or more that are in the table. Under a task whose
name holds `speech`, only the labels NOUN and PROPN count.
expand: from five random seeds of each label of the task, the precision of the first 50 labelled results.
The peer, gensim KeyedVectors, ranks the same candidates by their cosine to the mean of the seeds.
"""

import argparse

import numpy as np

import substrindex
from benchmarks.score import read_tasks
from benchmarks.shared.measuring import header, row

SEEDS, DRAWS, FIRST = 5, 20, 50


def score_terms(index: substrindex.Index, tasks: dict[str, dict[str, str]]) -> None:
    known = {
        string
        for task, labelled in tasks.items()
        for string, label in labelled.items()
        if "speech" not in task or label in ("NOUN", "PROPN")
    }
    hits = [term.string in known for term in index.terms(10_000, min_length=3)]
    header("terms", "first 1,000", "first 10,000")
    row("share in the table", f"{np.mean(hits[:1000]):.3f}", f"{np.mean(hits):.3f}")


def precision(rank, labelled: dict[str, str]) -> float:
    random, shares = np.random.default_rng(0), []
    for label in sorted(set(labelled.values())):
        members = [string for string, own in labelled.items() if own == label]
        for _ in range(DRAWS if len(members) > SEEDS else 0):
            found = rank(random.choice(members, SEEDS, replace=False).tolist())[:FIRST]
            shares.append(np.mean([labelled[string] == label for string in found]))
    return float(np.mean(shares))


def score_expand(index: substrindex.Index, labelled: dict[str, str], peer: str | None) -> None:
    candidates = [term.string for term in index.terms(None) if term.string in labelled]
    header("expand", f"precision of the first {FIRST} of {len(candidates):,} candidates")
    ours = precision(lambda seeds: [found.string for found in index.expand(seeds, FIRST, among=candidates)], labelled)
    row("substrindex", f"{ours:.3f}")
    if peer:
        from gensim.models import KeyedVectors

        model = KeyedVectors.load(peer)
        vectors = np.array([model.get_vector(string, norm=True) for string in candidates])

        def rank(seeds: list[str]) -> list[str]:
            order = np.argsort(-vectors @ model.get_mean_vector(seeds))[: FIRST + SEEDS]
            return [candidates[i] for i in order if candidates[i] not in seeds]

        row("peer", f"{precision(rank, labelled):.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("index")
    parser.add_argument("labels")
    parser.add_argument("--task", default="all")
    parser.add_argument("--peer")
    args = parser.parse_args()
    index, tasks = substrindex.open(args.index), read_tasks(args.labels)
    score_terms(index, tasks)
    print()
    score_expand(index, tasks[args.task], args.peer)


if __name__ == "__main__":
    main()

"""Scores an index on a table of labelled strings.

    python -m benchmarks score INDEX.h5 LABELS.tsv [--view NAME]

The table's header names `string` and `label`, and may name `task` to hold several sets of labels. With no
header, the first two columns are the string and its label. Each figure is the share labelled right:

    majority   by always guessing the commonest label of the stored strings
    clusters   stored strings, by the others in their cluster
    stored     stored strings, by their 10 nearest others
    projected  strings that are too rare to be stored, by their 10 nearest stored ones
    composed   strings that the corpus lacks, likewise
"""

import argparse
import sys
from collections import defaultdict

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

import substrindex
from benchmarks.shared.measuring import header, row
from substrindex.corpus.readers.files import error_at
from substrindex.corpus.readers.tables import read_rows

NEIGHBORS = 10
COLUMNS = ("majority", "clusters", "stored", "projected", "composed")


def read_tasks(path: str, encoding: str | None = None) -> dict[str, dict[str, str]]:
    rows = [(number, [cell.strip() for cell in cells]) for number, cells in read_rows(path, encoding)]
    headers = [i for i, (_, cells) in enumerate(rows[:20]) if {"string", "label"} <= set(map(str.lower, cells))]
    names = list(map(str.lower, rows[headers[0]][1])) if headers else ["string", "label"]
    tasks = defaultdict(dict)
    for number, cells in rows[headers[0] + 1 if headers else 0 :]:
        record = dict(zip(names, cells, strict=False))
        if not record.get("string") or not record.get("label"):
            raise error_at(path, number, "a string or its label is missing; fill it in, or remove the line")
        tasks[record.get("task", "all")][record["string"]] = record["label"]
    return tasks


def cluster_accuracy(clusters: np.ndarray, labels: np.ndarray) -> float:
    table = np.zeros((clusters.max() + 1, labels.max() + 1))
    np.add.at(table, (clusters, labels), 1)
    others = table[clusters] - np.eye(table.shape[1])[labels]
    commoner_wins_ties = np.bincount(labels) / (len(labels) + 1)
    return float(np.mean((others + commoner_wins_ties).argmax(axis=1) == labels))


def score(index: substrindex.Index, labelled: dict[str, str], view: str | None) -> list[tuple[float, int]]:
    """For each of COLUMNS, the accuracy (NaN with too few strings) and the number of strings."""
    strings = list(labelled)
    labels = np.unique(list(labelled.values()), return_inverse=True)[1]
    origins, vectors = np.array(index.origins(strings, view=view)), index.vectors(strings, view=view)
    stored = origins == "stored"
    if stored.sum() <= NEIGHBORS:
        return [(np.nan, stored.sum())] * len(COLUMNS)
    voter = KNeighborsClassifier(NEIGHBORS, metric="cosine", weights=lambda distances: 2 - distances)
    voter.fit(vectors[stored], labels[stored])
    figures = [
        (np.bincount(labels[stored]).max() / stored.sum(), stored.sum()),
        (cluster_accuracy(index.cluster_ids(strings, view=view)[stored], labels[stored]), stored.sum()),
        (np.mean(voter.predict(None) == labels[stored]), stored.sum()),
    ]
    for asked in (origins == "projected", np.isin(origins, ["composed", "unknown"])):
        figures.append((voter.score(vectors[asked], labels[asked]) if asked.any() else np.nan, asked.sum()))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("index")
    parser.add_argument("labels")
    parser.add_argument("--view")
    parser.add_argument("--encoding")
    args = parser.parse_args()
    try:
        index, tasks = substrindex.open(args.index), read_tasks(args.labels, args.encoding)
        header("task", *(f"{column} (strings)" for column in COLUMNS))
        for task, labelled in tasks.items():
            row(task, *(f"{share:.3f} ({size})" for share, size in score(index, labelled, args.view)))
    except substrindex.SubstrindexError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()

"""The paper's Table 1: the time of each stage of a build by corpus size, with peak memory.

python -m benchmarks stages 1M.jsonl 5M.jsonl 9M.jsonl 41M.jsonl
"""

import argparse
import json
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import substrindex
from benchmarks.shared.measuring import COMMAND, header, row, run

ITSELF = sys.executable, "-m", "benchmarks", "stages"
COLUMNS = {
    "read": ("Reading",),
    "index": ("Sorting", "Grouping"),
    "phrases": ("Finding", "Telling"),
    "SVD": ("Counting", "Decomposing"),
    "contexts and H": ("Projecting", "Smoothing"),
    "k-means": ("Clustering", "Assigning", "Refining"),
    "write": ("Writing",),
}


def timed_build(corpus: str, path: str, options: dict) -> None:
    column_of = {word: column for column, words in COLUMNS.items() for word in words}
    seconds = Counter()
    current, since = "read", time.perf_counter()

    def progress(stage: str, done: int, total: int) -> None:
        nonlocal current, since
        now = time.perf_counter()
        seconds[current] += now - since
        current, since = column_of.get(stage.partition(" ")[0], current), now

    info = substrindex.build(Path(corpus), path, progress=progress, **options).info()
    progress("", 0, 0)
    print(json.dumps({"seconds": seconds, "sizes": [info.documents, info.characters, info.groups]}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--clusters", type=int, nargs="+", default=[100, 1000])
    parser.add_argument("--default-recipe", action="store_true", help="instead of --paper")
    parser.add_argument("--child", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.child:
        timed_build(args.corpora[0], args.child, {"clusters": args.clusters[0], "paper": not args.default_recipe})
        return
    header(
        "documents",
        "characters",
        "groups",
        "clusters",
        *COLUMNS,
        "process",
        "µs a character",
        "peak MB",
        "bytes a character",
    )
    with tempfile.TemporaryDirectory(dir=".") as folder:
        path = Path(folder) / "index.h5"
        run([COMMAND, "build", "-o", path])  # Compiles, if that is still to do.
        for corpus in args.corpora:
            for clusters in args.clusters:
                recipe = ["--default-recipe"] * args.default_recipe
                child = run([*ITSELF, corpus, "--clusters", clusters, "--child", path, *recipe])
                report = json.loads(child.output)
                characters = report["sizes"][1]
                stages = (float(report["seconds"].get(column, 0)) for column in COLUMNS)
                memory = child.peak_bytes // 10**6, child.peak_bytes // characters
                row(
                    *(f"{size:,}" for size in report["sizes"]),
                    clusters,
                    *stages,
                    child.seconds,
                    1e6 * child.seconds / characters,
                    *memory,
                )


if __name__ == "__main__":
    main()

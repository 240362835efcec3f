"""The time to add 1% to an index, against that of a rebuild.

    python -m benchmarks add CORPUS [BUILD OPTION...]

The last documents of the corpus are held out, then added. The counts and groups must equal the rebuild's.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

import numpy as np

import substrindex
from benchmarks.shared.measuring import COMMAND, header, row, run


def split(corpus: str, first: Path, rest: Path) -> None:
    documents = list(substrindex.read(corpus))
    ends = np.cumsum([len(document.text) for document in documents])
    cut = int(np.searchsorted(ends, 0.99 * ends[-1], "right"))
    for path, part in (first, documents[:cut]), (rest, documents[cut:]):
        with path.open("w", encoding="utf-8") as file:
            for document in part:
                print(json.dumps({"title": document.title, "text": document.text}, ensure_ascii=False), file=file)


def differences(added: substrindex.Index, rebuilt: substrindex.Index) -> int:
    """Among the phrases of a sample of the rebuild's groups, those whose count or representative differs."""
    text = rebuilt.stored_view().text
    size = len(text.groups.counts)
    pairs = (
        (added.lookup(string), rebuilt.lookup(string)) for string in text.spell(np.arange(0, size, 1 + size // 20_000))
    )
    return sum((one.count, one.representative) != (other.count, other.representative) for one, other in pairs)


def main(corpus: str, *options: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        first, rest, grown, whole = (Path(folder, name) for name in ("99.jsonl", "1.jsonl", "grown.h5", "whole.h5"))
        split(corpus, first, rest)
        run([COMMAND, "build", rest, "-o", grown, *options])  # A small build and addition compile the inner loops.
        run([COMMAND, "add", "--input-format", "text", __file__, "-i", grown])
        run([COMMAND, "build", first, "-o", grown, *options])
        os.sync()
        adding = run([COMMAND, "add", rest, "-i", grown])
        rebuilding = run([COMMAND, "build", first, rest, "-o", whole, *options])
        added, rebuilt = substrindex.open(grown), substrindex.open(whole)
        info = added.info()
        header("characters", "added", "add (s)", "rebuild (s)", "ratio", "differing counts")
        row(
            f"{info.characters:,}",
            f"{info.added['characters']:,}",
            adding.seconds,
            rebuilding.seconds,
            adding.seconds / rebuilding.seconds,
            differences(added, rebuilt),
        )


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] in ("-h", "--help"):
        sys.exit(__doc__)
    main(*sys.argv[1:])

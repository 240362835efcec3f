"""Builds degenerate corpora, each beside ordinary text of the same size.

    python -m benchmarks degenerate ORDINARY_CORPUS [--scale 0.1]

The ordinary corpus needs 17 million characters at scale 1.
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import substrindex
from benchmarks.shared.measuring import COMMAND, header, row, run


def corpora(text: str, scale: float) -> Iterator[tuple[str, str, list[str]]]:
    size = round(16_700_000 * scale)
    yield "one line with no punctuation", "".join(filter(str.isalnum, text))[:size], []
    yield "one character", "あ" * round(10_000_000 * scale), []
    yield "a corpus 12 times over", text[: size // 12] * 12, []
    titles = [line[:20] for line in text[: size // 2].split("\n") if line.strip()]
    drawn = np.random.default_rng(0).zipf(1.2, size // 25) % len(titles)
    yield "short titles, many repeated", "\n".join(titles[i] for i in drawn), ["--documents", "line"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus")
    parser.add_argument("--scale", type=float, default=1.0)
    args = parser.parse_args()
    text = "\n".join(document.text for document in substrindex.read(args.corpus))
    header("corpus", "characters", "seconds", "peak MB", "time, against ordinary", "memory, against ordinary")
    with tempfile.TemporaryDirectory(dir=".") as folder:

        def build(content: str, options: list[str]):
            (source := Path(folder) / "corpus.txt").write_text(content, encoding="utf-8")
            return run([COMMAND, "build", source, "-o", Path(folder) / "index.h5", *options])

        ordinary = {}
        for name, content, options in corpora(text, args.scale):
            size = round(len(content), -4)
            ordinary[size] = usual = ordinary.get(size) or build(text[:size], [])
            odd = build(content, options)
            ratios = odd.seconds / usual.seconds, odd.peak_bytes / usual.peak_bytes
            row(name, f"{len(content):,}", odd.seconds, odd.peak_bytes // 10**6, *ratios)


if __name__ == "__main__":
    main()

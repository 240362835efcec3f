"""Patterns and collocations in a warm process, beside ripgrep on the same text.

python -m benchmarks patterns INDEX [--queries N]

The queries are made from words drawn from the index: half by how often they occur, half evenly from the words that
occur five times or more. ripgrep gets the normalised text as one file in the page cache, the nearest regular
expression, and only has to print the matches: it knows no words, and counts and sorts nothing. Its time is that of a
whole process. A rare anchor has under one occurrence in a million symbols.
"""

import argparse
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

import substrindex
from benchmarks.shared.measuring import header, row
from substrindex.query.corpus.vocabulary import spell_words, vocabulary_of

BUDGET_MS = 50
RACES_A_SHAPE = 8
SHAPES = ["* A", "A *", "* A *", "A P *", "* P A", "A * P", "A P * * ", "{A|B|C} P *", "A {P|Q} *", "~{A} P *"]
"""A, B and C are words, and P and Q function words."""


def draw_queries(index, size):
    """For each shape: the pattern, a regular expression like it, and its first word."""
    text, pick = index.stored_view().text, random.Random(0)
    counts, is_listed = text.words.counts, vocabulary_of(text).is_listed
    is_function_word = text.words.is_function_word > 0
    content = np.flatnonzero(is_listed & ~is_function_word & (counts >= 5))
    drawn = pick.choices(content, counts[content].tolist(), k=10 * size) + pick.choices(content, k=10 * size)
    words, particles = (
        spell_words(text, np.array(drawn)),
        spell_words(text, np.flatnonzero(is_listed & is_function_word)),
    )
    gap = " " if text.is_spaced or 10 * index.count(" ") > len(text.tree.text) else ""
    queries = {}
    for shape in SHAPES:
        template = gap.join(shape.split())
        for _ in range(size):
            chosen = dict(zip("ABCPQ", pick.choices(words, k=3) + pick.choices(particles[:10], k=2), strict=True))
            escaped = {ord(name): re.sub(r"[*{}|~\\]", r"\\\g<0>", word) for name, word in chosen.items()}
            regular = {ord(name): re.escape(text.as_stored(word)) for name, word in chosen.items()}
            regular |= str.maketrans({"*": r"\w{1,20}" if gap else r"\w{1,4}", "{": "(", "}": ")"})
            query = template.translate(escaped), template.translate(regular), chosen["A"]
            queries.setdefault(template, []).append(query)
    return queries


def milliseconds(call):
    started = time.perf_counter()
    call()
    return 1000 * (time.perf_counter() - started)


def write_text(index, path):
    text = index.stored_view().text
    with path.open("w", encoding="utf-8") as file:
        for start, end in zip(text.documents[:-1].tolist(), text.documents[1:].tolist(), strict=True):
            print(text.decode(start, end - 1), file=file)


def ripgrep(expression, path):
    line = ["rg", "--no-config", "--only-matching", "--text", "--regexp", expression, path]
    if subprocess.run(line, stdout=subprocess.PIPE, check=False).returncode > 1:
        sys.exit(f"ripgrep refused {expression}")


def report(name, times, raced=()):
    figures = *np.percentile(times, [50, 95, 100]), f"{np.mean(np.array(times) <= BUDGET_MS):.0%}"
    row(name, len(times), *figures, np.median(raced) if raced else "")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("index")
    parser.add_argument("--queries", type=int, default=40, help="of each shape")
    arguments = parser.parse_args()
    if not shutil.which("rg"):
        sys.exit("ripgrep's rg is not on PATH")
    index = substrindex.open(arguments.index)
    index.verify()  # It brings the file into memory, where ripgrep's is.
    queries, symbols = draw_queries(index, arguments.queries), index.info().symbols
    for pattern, _, word in (each[0] for each in draw_queries(index, 3).values()):
        index.search(pattern)
        index.collocations(word)

    header("query", "number", "median ms", "95th ms", "worst ms", f"within {BUDGET_MS} ms", "ripgrep's median ms")
    everything, ratios = [], []
    with tempfile.TemporaryDirectory() as folder:
        write_text(index, path := Path(folder, "text.txt"))
        for shape, asked in queries.items():
            times = [milliseconds(partial(index.search, pattern)) for pattern, _, _ in asked]
            races = zip(times, asked[: RACES_A_SHAPE * ("~" not in shape)], strict=False)
            raced = [(own, milliseconds(partial(ripgrep, regular, path)), word) for own, (_, regular, word) in races]
            ratios += [theirs / own for own, theirs, word in raced if index.count(word) < symbols / 1e6]
            report("`" + shape.replace("|", r"\|") + "`", times, [theirs for _, theirs, _ in raced])
            everything += times
    words = [word for asked in queries.values() for _, _, word in asked]
    for number, options in enumerate([{}, {"side": "right", "window": 1}, {"window": 5}]):
        times = [milliseconds(partial(index.collocations, word, **options)) for word in words[number::10]]
        report(", ".join(["collocations", *(f"{name} {value}" for name, value in options.items())]), times)
        everything += times
    report("all", everything)
    if ratios:
        print(f"\n{len(ratios)} rare anchors: {np.median(ratios):.0f}x as fast as ripgrep, at least {min(ratios):.0f}x")


if __name__ == "__main__":
    main()

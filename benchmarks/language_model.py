"""Perplexity of a word n-gram model, alone and interpolated with a class n-gram model. IRSTLM trains both.

python -m benchmarks language_model INDEX TRAIN.txt TEST.txt [--order 3] [--clusters K] [--compare CLASSES.tsv]

The texts have a sentence a line, with spaces between words, and may be compressed. The last 2% of the training text
is held back to tune the weight. A word that the training text lacks is context, as <unk>, but is not scored.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from itertools import chain
from pathlib import Path

import numpy as np

from substrindex.corpus.readers.files import read_lines
from substrindex.exports import unescape

UNKNOWN, END = "<unk>", "</s>"
HELD_BACK = 0.02
WORD_SMOOTHING = ["-lm=ikn"]
# Improved Kneser-Ney estimates its discounts from rare unigrams, and no class is rare: they get a fixed one.
CLASS_SMOOTHING = ["-lm=sb", "-beta=0.8"]


def read_sentences(path):
    return [list(map(sys.intern, words)) for _, line in read_lines(path) if (words := line.split())]


def command(*arguments):
    done = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{arguments[0]} failed: {done.stderr[-500:]}")
    return done.stdout


def ngram_probabilities(tokens, smoothing, train, scored, order, folder):
    """With each word replaced by its token, the probability of each token and sentence end in `scored`."""
    for name, sentences in {"train": train, "scored": scored}.items():
        with (folder / name).open("w") as file:
            rare = tokens[UNKNOWN]
            file.writelines(f"<s> {' '.join([tokens.get(word, rare) for word in words])} </s>\n" for words in sentences)
    command("irstlm", "tlm", f"-tr={folder}/train", f"-n={order}", *smoothing, "-ps=no", f"-obin={folder}/model")
    report = command("irstlm", "compile-lm", folder / "model", f"--eval={folder}/scored", "--debug=2")
    return 10 ** np.array([float(line.split()[-1]) for line in report.splitlines() if "-gram]" in line])


def exported_classes(index, counts, clusters, folder):
    """Each word's class, and its probability within the class."""
    (folder / "vocabulary").write_text("".join(f"{word}\t{count}\n" for word, count in counts.items()), "utf-8")
    cut = ["--clusters", clusters] if clusters else []
    options = ["-i", index, "--to", "srilm", "--vocabulary", folder / "vocabulary", "-o", folder / "classes", *cut]
    command(sys.executable, "-m", "substrindex_cli", "export", *options)
    rows = [line.split(" ") for _, line in read_lines(folder / "classes")]
    return {unescape(word): name for name, _, word in rows}, {unescape(word): float(p) for _, p, word in rows}


def listed_classes(path, counts):
    """The same from another tool's WORD<TAB>CLASS file. The words that it lacks share a class."""
    listed = dict(line.split("\t")[:2] for _, line in read_lines(path))
    classes = {word: f"c{listed.get(word)}" for word in counts} | {UNKNOWN: "rare"}
    totals = Counter()
    for word, count in counts.items():
        totals[classes[word]] += count
    return classes, {word: count / totals[classes[word]] for word, count in counts.items() if count}


def perplexity(probabilities):
    return np.exp(-np.log(probabilities).mean())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("index", "train", "test"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--order", type=int, default=3)
    parser.add_argument("--clusters", type=int)
    parser.add_argument("--compare", type=Path, help="another tool's classes, as WORD<TAB>CLASS")
    arguments = parser.parse_args()

    train, test = read_sentences(arguments.train), read_sentences(arguments.test)
    kept = int(len(train) * (1 - HELD_BACK))
    train, scored = train[:kept], train[kept:] + test
    counts = Counter(chain.from_iterable(train))
    words = [word for sentence in scored for word in [*sentence, END]]
    known = np.array([word in counts or word == END for word in words])
    in_test = np.arange(len(words)) >= len(words) - sum(len(sentence) + 1 for sentence in test)
    tuning, testing = known & ~in_test, known & in_test
    counts.setdefault(UNKNOWN, 0)
    print(f"{counts.total():,} training words, {len(counts):,} in the vocabulary; {testing.sum():,} test words scored")

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        numbered = {word: f"w{number}" for number, word in enumerate(counts)}
        by_word = ngram_probabilities(numbered, WORD_SMOOTHING, train, scored, arguments.order, folder)
        alone = perplexity(by_word[testing])
        print(f"word {arguments.order}-gram: perplexity {alone:.1f}", flush=True)
        sources = {"substrindex": exported_classes(arguments.index, counts, arguments.clusters, folder)}
        if arguments.compare:
            sources[arguments.compare.name] = listed_classes(arguments.compare, counts)
        for source, (classes, shares) in sources.items():
            by_class = ngram_probabilities(classes, CLASS_SMOOTHING, train, scored, arguments.order, folder)
            by_class *= [shares.get(word, 1) for word in words]
            mixtures = {weight: weight * by_class + (1 - weight) * by_word for weight in np.arange(101) / 100}
            weight = min(mixtures, key=lambda weight: perplexity(mixtures[weight][tuning]))
            mixed = perplexity(mixtures[weight][testing])
            print(
                f"classes of {source}: alone {perplexity(by_class[testing]):.1f}, "
                f"interpolated at weight {weight:.2f} {mixed:.1f} ({100 * (mixed / alone - 1):+.1f}%)",
                flush=True,
            )


if __name__ == "__main__":
    main()

"""Entity F1 of a character CRF with and without `Index.class_features`.

python -m benchmarks crf INDEX NER.jsonl [--split dev] [--sentences N]

A line of NER.jsonl has `text`, `curid` (its article) and `entities`, each with a `span` and a `type`, as in
Stockmark's ner-wikipedia-dataset. Articles are split 70/10/20 into train, dev and test. Choose on dev, report test.
"""

import argparse
import json
import re
import tempfile
import time
import unicodedata
import zlib
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np
import pycrfsuite

import substrindex

SPLITS = {"train": range(7), "dev": range(7, 8), "test": range(8, 10)}
COMPOUND = re.compile(r"[^\Wぁ-ゖ]+(?:[-・.&][^\Wぁ-ゖ]+)*")
# Stochastic gradient descent takes a fraction of the passes that L-BFGS does.
TRAINING = {"c2": 0.1, "max_iterations": 20, "calibration.samples": 300, "feature.possible_transitions": True}


def read_splits(path):
    records = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    return {
        name: [record for record in records if zlib.crc32(record["curid"].encode()) % 10 in tenths]
        for name, tenths in SPLITS.items()
    }


@cache
def script_of(character):
    category = unicodedata.category(character)
    if category[0] != "L":
        return category
    return unicodedata.name(character, "?")[:4] + ("u" if category == "Lu" else "")


def plain_features(text):
    """Character and script n-grams nearby, the run of one script, and the compound's end."""
    characters, scripts = ["^"] * 3 + list(text) + ["$"] * 3, ["^"] * 3 + list(map(script_of, text)) + ["$"] * 3
    features = []
    for at in range(3, len(text) + 3):
        found = {"bias": "1"}
        for size in (1, 2, 3):
            for offset in range(-3, 5 - size):
                window = slice(at + offset, at + offset + size)
                found[f"c{size}{offset:+}"] = "".join(characters[window])
                if -2 <= offset <= 3 - size:
                    found[f"s{size}{offset:+}"] = "".join(scripts[window])
        features.append(found)
    for _, run in groupby(range(len(text)), lambda at: scripts[at + 3]):
        positions = list(run)
        spelled, after = text[positions[0] : positions[-1] + 1], characters[positions[-1] + 4]
        for at in positions:
            features[at] |= {"run": spelled, "head": spelled[:2], "tail": spelled[-2:], "last": spelled[-1]}
            features[at] |= {"after": after, "size": f"{scripts[at + 3]}{min(len(spelled), 8)}"}
    for compound in COMPOUND.finditer(text):
        for at in range(*compound.span()):
            place = "IBES"[(at == compound.start()) + 2 * (at == compound.end() - 1)]
            features[at] |= {f"end{size}": place + compound[0][-size:] for size in (1, 2, 3)} | {"compound": place}
    return features


def labels_of(record):
    labels = ["O"] * len(record["text"])
    for entity in record["entities"]:
        start, end = entity["span"]
        labels[start:end] = [f"B-{entity['type']}"] + [f"I-{entity['type']}"] * (end - start - 1)
    return labels


def entities_of(labels):
    entities = []
    for at, label in enumerate(labels):
        if label.startswith("I") and entities and entities[-1][1:] == (at, label[2:]):
            entities[-1] = (entities[-1][0], at + 1, label[2:])
        elif label != "O":
            entities.append((at, at + 1, label[2:]))
    return set(entities)


def tallies_of(featurize, train, test):
    """For each test sentence: the entities found with the right span and type, all found, and all that are there."""
    trainer = pycrfsuite.Trainer("l2sgd", TRAINING, verbose=False)
    for record in train:
        trainer.append(featurize(record["text"]), labels_of(record))
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(f"{folder}/model")
        tagger = pycrfsuite.Tagger()
        tagger.open(f"{folder}/model")
    pairs = [(entities_of(tagger.tag(featurize(each["text"]))), entities_of(labels_of(each))) for each in test]
    return np.array([(len(found & gold), len(found), len(gold)) for found, gold in pairs])


def f1_of(tallies):
    right, found, gold = tallies.sum(axis=0)
    return 200 * right / (found + gold)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("index", type=Path)
    parser.add_argument("ner", type=Path)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--sentences", type=int, help="train on only so many")
    arguments = parser.parse_args()
    index, splits = substrindex.open(arguments.index), read_splits(arguments.ner)
    train, test = splits["train"][: arguments.sentences], splits[arguments.split]
    print(f"{len(train):,} training sentences, {len(test):,} {arguments.split} sentences")

    def with_classes(text):
        return [own | ours for own, ours in zip(plain_features(text), index.class_features(text), strict=True)]

    results = []
    for name, featurize in {"characters and scripts": plain_features, "+ class_features": with_classes}.items():
        started = time.perf_counter()
        results.append(tallies_of(featurize, train, test))
        right, found, gold = results[-1].sum(axis=0)
        scores = f"precision {100 * right / max(found, 1):.1f}  recall {100 * right / gold:.1f}"
        print(f"{name:24}{scores}  F1 {f1_of(results[-1]):.1f}  ({time.perf_counter() - started:.0f} s)", flush=True)
    resamples = np.random.default_rng(0).integers(len(test), size=(1000, len(test)))
    low, high = np.percentile([f1_of(results[1][rows]) - f1_of(results[0][rows]) for rows in resamples], [2.5, 97.5])
    print(f"gain {f1_of(results[1]) - f1_of(results[0]):+.1f} F1 (95% bootstrap interval {low:+.1f} to {high:+.1f})")


if __name__ == "__main__":
    main()

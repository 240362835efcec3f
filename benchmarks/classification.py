"""Macro F1 of a linear SVM on each vectorizer and on character n-grams, with few labels and with all.

python -m benchmarks classification INDEX.h5 TRAIN.jsonl TEST.jsonl

A line has `text` and `label`. The index must not hold the test texts.
With few labels, a figure is the mean of five draws.
"""

import argparse
import json
from pathlib import Path

import numpy as np
from sklearn.base import clone
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import substrindex
from benchmarks.shared.measuring import header, row

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("index")
parser.add_argument("train", type=Path)
parser.add_argument("test", type=Path)
args = parser.parse_args()


def read(path):
    with path.open(encoding="utf-8") as lines:
        records = list(map(json.loads, lines))
    return (np.array([record[field] for record in records], object) for field in ("text", "label"))


(texts, labels), (asked, answers) = read(args.train), read(args.test)
features = {
    "character 1- to 3-grams": TfidfVectorizer(analyzer="char", ngram_range=(1, 3), sublinear_tf=True),
    "ClassVectorizer": make_pipeline(substrindex.ClassVectorizer(args.index), TfidfTransformer(sublinear_tf=True)),
    "TextVectorizer": substrindex.TextVectorizer(args.index),
}


def figure(vectorizer, size):
    scores = []
    for seed in range(5 if size < len(texts) else 1):
        rows = np.random.default_rng(seed).permutation(len(texts))[:size]
        model = make_pipeline(clone(vectorizer), LinearSVC(class_weight="balanced", random_state=0))
        predicted = model.fit(texts[rows], labels[rows].astype(str)).predict(asked)
        scores.append(f1_score(answers.astype(str), predicted, average="macro"))
    return f"{np.mean(scores):.3f}"


sizes = [size for size in (100, 500) if size < len(texts)] + [len(texts)]
header("features", *(f"{size:,} labels" for size in sizes))
for name, vectorizer in features.items():
    row(name, *(figure(vectorizer, size) for size in sizes))

"""The precision of `variants`, by Sudachi's normal forms and synonym groups, and the fit of its weights.

python -m benchmarks variants INDEX... [--labels TSV...] [--fit]

A pair is judged if Sudachi knows both strings, and is right if it gives them one normal form or one synonym group.
A table of labels has the columns word, normal_form and synonym_groups; without one, each word is looked up alone.
--fit prints the numbers of `variant_weights.py`, by logistic regression on all the indexes.
"""

import argparse
import time
import unicodedata
from functools import cache
from pathlib import Path

import numpy as np

import substrindex
from substrindex.corpus.readers.files import read_lines
from substrindex.query.dictionaries.variant_weights import WEIGHTS
from substrindex.query.dictionaries.variants import evidence_of

FIRST = (100, 300, 1000)
LEAST_JUDGED = 20


def meanings_of(strings, table):
    if table:
        rows = (line.split("\t") for number, line in read_lines(table) if number > 1)
        return {word: {form, *groups.split()} for word, form, groups in rows}
    import sudachipy

    dictionary, meanings = sudachipy.Dictionary(), {}
    for string in strings:
        for entry in dictionary.lookup(string):
            if entry.dictionary_form() == string:
                meanings.setdefault(string, set()).update([entry.normalized_form(), *entry.synonym_group_ids()])
    return meanings


def judge(pairs, table):
    """1 for right, 0 for wrong and -1 for not judged."""
    pairs = [[unicodedata.normalize("NFKC", string) for string in pair] for pair in pairs]
    known = meanings_of({string for pair in pairs for string in pair}, table)
    return np.array([bool(known[a] & known[b]) if a in known and b in known else -1 for a, b in pairs], int)


def judge_all(pairs, table):
    """For the fit, phrases and inflected forms are judged too: by the normal form and inflection of each token."""
    import sudachipy

    dictionary = sudachipy.Dictionary()
    tokenizer = (getattr(dictionary, "tokenizer", None) or dictionary.create)()

    @cache
    def analysis(string):
        """Whether it is more than a word in its dictionary form, and what it says. None for an unknown word."""
        tokens = list(tokenizer.tokenize(string))
        said = "".join(token.normalized_form() for token in tokens), tokens[-1].part_of_speech()[5][:2]
        is_more = len(tokens) > 1 or tokens[0].dictionary_form() != string
        return None if any(token.is_oov() for token in tokens) else (is_more, said)

    marks = judge(pairs, table)
    for row in np.flatnonzero(marks < 0):
        one, other = map(analysis, pairs[row])
        if one and other and (one[0] or other[0]):
            marks[row] = one[1] == other[1]
    return marks


def measure(index, table):
    start = time.perf_counter()
    index.variants(1000)
    seconds = time.perf_counter() - start
    marks = judge([(pair.string, pair.variant) for pair in index.variants(None)], table)
    shares = ", ".join(f"{marks[marks >= 0][:first].sum() / first:.2f} of the first {first:,}" for first in FIRST)
    print(f"{index.path.name}: {shares}; {(marks >= 0).sum():,} judged of {len(marks):,}; {seconds:.1f} s")


def fit(indexes, tables):
    from sklearn.linear_model import LogisticRegression

    found = [evidence_of(index.stored_view()) for index in indexes]
    marks = np.concatenate(
        [
            judge_all(list(map(each.strings, range(len(each.rarer)))), table)
            for each, table in zip(found, tables, strict=True)
        ]
    )
    relations = np.concatenate([each.relations for each in found])[marks >= 0]
    signs = np.vstack([np.column_stack([each.signs[sign] for sign in WEIGHTS]) for each in found])[marks >= 0]
    names, counts = np.unique(relations, return_counts=True)
    columns = np.hstack([signs, relations[:, None] == names])
    model = LogisticRegression(C=3, solver="newton-cholesky").fit(columns, marks[marks >= 0])
    weights, odds = np.split(model.coef_[0], [len(WEIGHTS)])
    print({sign: round(weight, 1) for sign, weight in zip(WEIGHTS, weights.tolist(), strict=True)})
    odds = zip(names.tolist(), (odds + model.intercept_).tolist(), counts, strict=True)
    print({name: round(value, 1) for name, value, count in odds if count >= LEAST_JUDGED})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("indexes", nargs="+", type=Path)
    parser.add_argument("--labels", nargs="+", type=Path, help="one for each index")
    parser.add_argument("--fit", action="store_true")
    options = parser.parse_args()
    indexes, tables = list(map(substrindex.open, options.indexes)), options.labels or [None] * len(options.indexes)
    if options.fit:
        fit(indexes, tables)
        return
    for index, table in zip(indexes, tables, strict=True):
        measure(index, table)


if __name__ == "__main__":
    main()

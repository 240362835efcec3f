"""Builds the blend view up from the paper's recipe, an ingredient at a time, and scores each step.

python -m benchmarks ingredients CORPUS LABELS.tsv [--task NAME]...

Each figure is the mean over the tasks of a column of `score.py`.
"""

import argparse
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

import substrindex
from benchmarks.score import COLUMNS, read_tasks, score
from benchmarks.shared.measuring import header, row
from substrindex.builder import clusters as clustering
from substrindex.builder import decomposition, spelling, views
from substrindex.embedding.recipes import recipe_for
from substrindex.suffixes.groups import Ranges

PAPER = recipe_for("adjacent", "unspaced", paper=True)


def recipe(change):
    return [(views, "recipe_for", lambda view, writing, paper: change(recipe_for(view, writing, paper)))]


NO_SPELLING = [(views, "gather_examples", lambda *_: None)]
NO_RARE_WORDS = [(spelling, "find_rare_compounds", lambda *_: Ranges(*np.zeros((3, 0), np.int64)))]
ALL_GROUPS_ALIKE = [
    (stage, "salience", lambda analysis, _: np.ones(len(analysis.groups.counts)))
    for stage in (decomposition, clustering)
]
STEPS = {
    "the paper's adjacent counts, at any length": recipe(lambda _: PAPER) + NO_SPELLING,
    "+ weighting": recipe(lambda ours: replace(ours, contexts=PAPER.contexts)) + NO_SPELLING + ALL_GROUPS_ALIKE,
    "+ words, a window and passages as contexts": NO_SPELLING + ALL_GROUPS_ALIKE,
    "+ fitting to whole phrases": NO_SPELLING,
    "+ spelling, learnt from frequent phrases": NO_RARE_WORDS,
    "+ rare words as examples (the default)": [],
}

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("corpus", type=Path)
parser.add_argument("labels")
parser.add_argument("--task", action="append")
args = parser.parse_args()
tasks = [labelled for name, labelled in read_tasks(args.labels).items() if name in (args.task or [name])]

header("recipe", *COLUMNS[1:])
for name, changes in STEPS.items():
    with tempfile.TemporaryDirectory(dir=".") as folder, ExitStack() as patches:
        for change in changes:
            patches.enter_context(patch.object(*change))
        index = substrindex.build(args.corpus, Path(folder) / "index.h5", view="blend")
        shares = np.array([score(index, labelled, None) for labelled in tasks])[:, 1:, 0]
    row(name, *(f"{share:.3f}" for share in np.nanmean(shares, axis=0)))

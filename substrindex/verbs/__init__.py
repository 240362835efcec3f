"""Verb classes by co-clustering and PLSI, for extending a verb dictionary.

verbs.build(verbs.extract("parsed.knp"), "verbs.h5")
verbs.open("verbs.h5").query("進行する")
"""

from substrindex.corpus.readers.files import StrPath
from substrindex.verbs.extraction import extract
from substrindex.verbs.lexicon import read_lexicon
from substrindex.verbs.options import Options
from substrindex.verbs.pipeline import build, sample_path
from substrindex.verbs.records import Answer, Cluster, Evaluation, Grid, Suggestion, Summary, Triple
from substrindex.verbs.table import read_table
from substrindex.verbs.verb_store import VerbStore
from substrindex.verbs.words import DEFAULT_PATH

__all__ = [
    "Answer",
    "Cluster",
    "Evaluation",
    "Grid",
    "Options",
    "Suggestion",
    "Summary",
    "Triple",
    "VerbStore",
    "build",
    "extract",
    "open",
    "read_lexicon",
    "read_table",
    "sample_path",
]


def open(path: StrPath = DEFAULT_PATH) -> VerbStore:
    """Open a store that `build` wrote."""
    return VerbStore(path)

"""Runs the first stages of a build, and chooses how kernels run, for tests that look inside."""

import math
from contextlib import contextmanager
from unittest.mock import patch

from substrindex.builder.analysis import analyse, learn_words
from substrindex.builder.texts import encode_texts
from substrindex.options import Options
from substrindex.runtime import kernels
from substrindex.runtime.workers import start_workers
from substrindex.suffixes.suffix_array import sort_suffixes

MODES = ["interpreted", "compiled"]


def sorted_text(texts, **options):
    with start_workers(2) as workers:
        text = encode_texts(texts, Options(**options), workers)
        return text, sort_suffixes(text.symbols, text.counts, workers)


def analysed(texts, **options):
    text, suffixes = sorted_text(texts, **options)
    with start_workers(2) as workers:
        return analyse(text, suffixes, learn_words(text, Options(**options), workers), Options(**options), workers)


def spelled(found, start, length):
    return tuple(found.text.alphabet.spellings[symbol] for symbol in found.tree.text[start : start + length])


def representatives(found):
    starts = found.tree.suffixes[found.groups.firsts]
    return [spelled(found, start, length) for start, length in zip(starts, found.groups.lengths, strict=True)]


@contextmanager
def running(mode):
    """Kernels run as in a fresh process, or as in a busy one, whatever this process has done so far."""
    fresh = {"_steps_interpreted": -math.inf, "_registered": set(), "_loaded": {}}
    with patch.multiple(
        kernels, **(fresh if mode == "interpreted" else {"_steps_interpreted": math.inf, "_SMALL_STEPS": -1})
    ):
        yield

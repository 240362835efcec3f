"""files -> symbols -> suffix array -> groups -> words -> phrases -> context matrix X -> H = U S -> labels -> HDF5"""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial
from threading import Event

from substrindex.arrays import Ints
from substrindex.builder.analysis import analyse, learn_words
from substrindex.builder.resources import check_room, reserve_for_text, start_build
from substrindex.builder.texts import encode_texts, files_of, save_as_they_came
from substrindex.builder.views import build_views
from substrindex.corpus.readers.corpus import Names
from substrindex.corpus.readers.sample import is_sample
from substrindex.corpus.text import Text
from substrindex.embedding.exchange import compile_exchange
from substrindex.index.addition import save_history
from substrindex.index.settings import Added, save_provenance
from substrindex.index.text import save_text
from substrindex.options import Options
from substrindex.runtime.kernels import load_compiler, when_compiling
from substrindex.runtime.workers import Progress, Workers
from substrindex.store.sources import digests_of
from substrindex.store.writer import writing
from substrindex.suffixes.suffix_array import sort_suffixes
from substrindex.words.model import WordModel

COMPILING = "Compiling the inner loops, once after installing"


def build_index(
    texts: Iterable[object],
    path: str | os.PathLike[str],
    options: Options,
    progress: Progress,
    replace: bool = True,
    attribute: Names = (),
) -> None:
    inputs = files_of(texts)
    with (
        writing(path, "index", inputs=inputs, sample=is_sample(inputs), replace=replace, progress=progress) as out,
        start_build(options, out.folder, progress) as workers,
        ExitStack() as compiler,
    ):
        save_history(out, digests_of(inputs).values())
        text = encode_texts(texts, options, workers, attribute)
        options = options.with_thresholds(len(text.symbols))
        check_room(len(text.symbols), 0, options, out.folder)
        reserve_for_text(text, workers.space)
        suffixes, word_model, was_compiled = _sort_and_learn_words(text, options, workers, compiler)
        save_text(out, text.symbols, suffixes)
        save_as_they_came(out, text, workers.space)
        analysis = analyse(text, suffixes, word_model, options, workers)
        check_room(len(text.symbols), len(analysis.groups.counts), options, out.folder)
        analysis.save(out)
        build_views(out, analysis, options, workers)
        if was_compiled.is_set():
            compile_exchange(workers)
        save_provenance(out, options, is_sample(inputs), Added())


def _sort_and_learn_words(
    text: Text, options: Options, workers: Workers, compiler: ExitStack
) -> tuple[Ints, WordModel | None, Event]:
    """A small text is sorted on one core, so the other loads the libraries and learns the words."""
    results: list[tuple[WordModel | None, Event]] = []

    def meanwhile() -> None:
        load_compiler()
        was_compiled = compiler.enter_context(when_compiling(partial(workers.progress, COMPILING, 0, 0)))
        results.append((learn_words(text, options, workers), was_compiled))
        import scipy.cluster.hierarchy  # noqa: F401

    return sort_suffixes(text.symbols, text.counts, workers, meanwhile), *results[0]

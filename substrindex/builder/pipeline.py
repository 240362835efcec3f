"""files -> symbols -> suffix array -> groups -> context matrix X -> H = U S -> labels -> one HDF5 file"""

import os
from collections.abc import Iterable
from contextlib import ExitStack
from functools import partial

from substrindex.builder.analysis import analyse
from substrindex.builder.resources import check_room, reserve_for_text, start_build
from substrindex.builder.texts import encode_texts, files_of, save_as_they_came
from substrindex.builder.views import build_views
from substrindex.corpus.readers.corpus import Names
from substrindex.corpus.readers.sample import is_sample
from substrindex.embedding.exchange import compile_exchange
from substrindex.index.addition import save_history
from substrindex.index.settings import Added, save_provenance
from substrindex.index.text import save_text
from substrindex.options import Options
from substrindex.runtime.kernels import load_compiler, when_compiling
from substrindex.runtime.workers import Progress
from substrindex.store.sources import digests_of
from substrindex.store.writer import writing
from substrindex.suffixes.suffix_array import sort_suffixes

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
        suffixes = sort_suffixes(text.symbols, text.counts, workers, meanwhile=_load_libraries)
        save_text(out, text.symbols, suffixes)
        save_as_they_came(out, text, workers.space)
        was_compiled = compiler.enter_context(when_compiling(partial(progress, COMPILING, 0, 0)))
        analysis = analyse(text, suffixes, options, workers)
        check_room(len(text.symbols), len(analysis.groups.counts), options, out.folder)
        analysis.save(out)
        build_views(out, analysis, options, workers)
        if was_compiled.is_set():
            compile_exchange(workers)
        save_provenance(out, options, is_sample(inputs), Added())


def _load_libraries() -> None:
    load_compiler()
    import scipy.cluster.hierarchy  # noqa: F401

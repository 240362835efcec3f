"""The documents of a build or an addition, as symbols."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress
from pathlib import Path

from substrindex.corpus.documents import Document
from substrindex.corpus.normalization import Normalization, normalize
from substrindex.corpus.readers.corpus import Corpus, as_documents, as_stretches, read
from substrindex.corpus.text import Text, encode_corpus
from substrindex.errors import InputError, OptionError, callers_items
from substrindex.options import Options
from substrindex.runtime.space import Space
from substrindex.runtime.workers import Workers

DIGEST_BYTES = 128


def files_of(texts: Iterable[object]) -> list[Path]:
    """The files that the texts will be read from, as far as that is known beforehand."""
    if isinstance(texts, Corpus):
        return texts.files
    paths = [item for item in texts if isinstance(item, os.PathLike)] if isinstance(texts, list | tuple) else []
    return read(*paths).files if paths else []


def encode_texts(
    texts: Iterable[object],
    options: Options,
    workers: Workers,
    known: Sequence[str] = ("",),
    is_stored: Callable[[Document], bool] | None = None,
) -> Text:
    """For an index that exists: its symbols are `known`, and documents that it has are left out under --dedupe."""
    repeats = set[int]()
    if options.dedupe:
        documents = _without_repeats(
            callers_items(as_documents(texts)), options.normalize, is_stored, repeats, workers.space
        )
        stretches: Iterable[tuple[Document, bool]] = ((document, True) for document in documents)
    else:
        stretches = callers_items(as_stretches(texts))
    text = encode_corpus(stretches, options.unit, options.normalize, workers, known)
    files = texts.files if isinstance(texts, Corpus) else []
    name = f"{files[0]}{' and the rest' if len(files) > 1 else ''}" if files else "the corpus"
    if not repeats and not "".join(compress(text.alphabet.spellings, text.counts)).strip():
        raise InputError(f"{name}: no text to index; check the input, or its --text-field")
    if isinstance(texts, Corpus) and texts.spaced and options.unit == "char":
        remedy = "add --unit word" if len(known) == 1 else "add it to an index built with --unit word"
        raise OptionError(f"{name}: it is split into words; {remedy}")
    return text


def _without_repeats(
    documents: Iterable[Document],
    normalization: Normalization,
    is_stored: Callable[[Document], bool] | None,
    stored: set[int],
    space: Space,
) -> Iterator[Document]:
    """`stored` gathers the digests of the documents that the index has already."""
    import xxhash

    seen: set[int] = set()
    for document in documents:
        digest = xxhash.xxh3_128_intdigest(normalize(document.text, normalization).encode())
        if is_stored and document.text.strip() and is_stored(document):
            stored.add(digest)
        elif digest not in seen or not document.text:
            seen.add(digest)
            space.require(DIGEST_BYTES * len(seen), "--dedupe")
            yield document

"""The documents of a build or an addition, as symbols."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress
from pathlib import Path

import numpy as np

from substrindex.corpus.columns import narrowed
from substrindex.corpus.documents import Document
from substrindex.corpus.edits import respelled_symbols
from substrindex.corpus.normalization import Normalization, normalize
from substrindex.corpus.originals import Originals
from substrindex.corpus.readers.corpus import Corpus, Names, as_documents, as_stretches, read
from substrindex.corpus.readers.spacing import why_not_words
from substrindex.corpus.text import Text, encode_corpus
from substrindex.errors import InputError, OptionError, callers_items
from substrindex.index.attributes import save_attributes, save_places
from substrindex.index.originals import save_originals
from substrindex.options import Options
from substrindex.runtime.space import Space
from substrindex.runtime.workers import Workers
from substrindex.store.writer import Writer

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
    attribute: Names = (),
    known: Sequence[str] = ("",),
    known_attributes: Sequence[str] = (),
    is_stored: Callable[[Document], bool] | None = None,
) -> Text:
    """For an index that exists: what it has is `known`, and documents that it has are left out under --dedupe."""
    repeats = set[int]()
    asked = attribute, known_attributes
    if options.dedupe:
        documents = _without_repeats(
            callers_items(as_documents(texts, *asked)), options.normalize, is_stored, repeats, workers.space
        )
        stretches: Iterable[tuple[Document, bool]] = ((document, True) for document in documents)
    else:
        stretches = callers_items(as_stretches(texts, *asked))
    names = [*known_attributes, *(texts.attributes if isinstance(texts, Corpus) else ())]
    text = encode_corpus(stretches, options.unit, options.normalize, workers, known, names)
    files = texts.files if isinstance(texts, Corpus) else []
    name = f"{files[0]}{' and the rest' if len(files) > 1 else ''}" if files else "the corpus"
    if not repeats and not "".join(compress(text.alphabet.spellings, text.counts)).strip():
        raise InputError(f"{name}: no text to index; check the input, or its --text-field")
    is_tagged = isinstance(texts, Corpus) and texts.spaced
    if options.unit == "word" and not is_tagged and (problem := why_not_words(text.alphabet.spellings, text.counts)):
        raise InputError(f"{name}: {problem}")
    if is_tagged and options.unit == "char":
        remedy = "add --unit word" if len(known) == 1 else "add it to an index built with --unit word"
        raise OptionError(f"{name}: it is split into words; {remedy}")
    return text


def save_as_they_came(out: Writer, text: Text, space: Space) -> None:
    """The documents' own spellings, attributes and places, in as few bytes as hold them."""
    position_type = np.int32 if len(text.symbols) < 2**31 else np.int64
    originals = Originals._make(
        edits._replace(
            positions=narrowed(edits.positions, space, position_type), numbers=narrowed(edits.numbers, space)
        )
        for edits in text.originals
    )
    save_originals(out, originals, respelled_symbols(originals.spellings, text.symbols, len(text.alphabet)))
    save_attributes(out, text.attributes)
    save_places(out, text.places._replace(numbers=narrowed(text.places.numbers, space)))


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

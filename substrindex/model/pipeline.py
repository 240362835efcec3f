"""index -> frequent strings -> a text and a trie of those -> their vectors and classes -> one HDF5 file"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from substrindex.arguments import whole_number
from substrindex.arrays import Array, Ints
from substrindex.builder.texts import save_as_they_came
from substrindex.corpus.alphabet import find_borders
from substrindex.corpus.documents import Document
from substrindex.corpus.text import encode_corpus
from substrindex.embedding.projection import Embedding
from substrindex.embedding.sketches import sign_bytes
from substrindex.errors import OptionError
from substrindex.index.addition import save_model_history
from substrindex.index.documents import Documents, save_documents
from substrindex.index.embedding import save_embedding
from substrindex.index.groups import save_groups
from substrindex.index.model import save_sketches, save_text_axes
from substrindex.index.settings import ModelSettings, save_characters, save_model_settings, save_provenance
from substrindex.index.text import save_alphabet, save_text, save_tree
from substrindex.index.vectors import Clustering, save_chosen_vectors
from substrindex.index.words import save_given_words, save_phrases, save_word_model, save_words
from substrindex.model.hashes import frequent_words, only_pieces, piece_counts
from substrindex.model.sketching import choose_sketched, sketch_view
from substrindex.model.text_axes import draw_halves, text_axes
from substrindex.model.trie import build_trie
from substrindex.model.vocabulary import Vocabulary, choose_vocabulary
from substrindex.query.handle import guarded
from substrindex.query.index import Index
from substrindex.query.stored_text import StoredText
from substrindex.query.stored_view import StoredView
from substrindex.runtime.workers import Workers, start_workers
from substrindex.store import pack_strings
from substrindex.store.writer import Writer, writing
from substrindex.suffixes.groups import Ranges
from substrindex.words.sequence import RARE_WORD, Words, WordSequence
from substrindex.words.wholeness import Phrases

_LEAST_SPELLED, _LEAST_HASHED = 5, 3
"""The default counts. A word model has nothing rarer than the second, so the model splits text as the index does."""
_BYTES = 39_500_000
"""Words and whole phrases are kept whatever they take. Other strings and sketches fill the file to about this size."""
_SKETCHES_SHARE = 0.21
_STRING_BYTES, _STRING_VIEW_BYTES, _PIECE_BYTES, _SKETCH_BYTES, _SKETCH_VIEW_BYTES = 97, 20, 36, 8, 3
"""Apart from the numbers of the vectors."""


@contextmanager
def temporary_model(index: Index, min_count: int | None = None) -> Iterator[Path]:
    """The index's model, as a file that lasts as long as the block. It can be used for as long as it is open."""
    with TemporaryDirectory() as folder:
        _write_model(index, path := Path(folder, "model.h5"), min_count)
        yield path


@guarded
def _write_model(index: Index, path: Path, min_count: int | None) -> None:
    views = list(map(index.stored_view, index.views))
    text, options = views[0].text, views[0].text.settings.options()
    if text.settings.model:
        raise OptionError(f"{index.path.name} is a model already; copy it, or export from its index")
    asked = None if min_count is None else whole_number(min_count, "--min-count", 1)
    counts = ModelSettings(max(asked or _LEAST_SPELLED, options.min_count or 1), asked or _LEAST_HASHED)
    index.store.check_all()
    with writing(path, "index") as out, start_workers() as workers:
        embeddings = _without_contexts(views, counts.least_hashed)
        room = _Room(views, embeddings)
        vocabulary = choose_vocabulary(text, counts.least_spelled, room.strings)
        if not vocabulary.strings:
            raise OptionError(f"{index.path.name} has no string {counts.least_spelled:,} times; lower --min-count")
        tiers = _save_vocabulary(out, text, vocabulary, workers).tiers()
        if model := text.word_model:
            save_word_model(out, frequent_words(model, text, asked) if asked else model)
        halves = draw_halves(text, options.seed)
        for view, embedding in zip(views, embeddings, strict=True):
            clustering = Clustering(view.centroids, view.labels[vocabulary.groups], view.splits)
            save_chosen_vectors(out, view.name, view.vectors, view.rows[vocabulary.groups], tiers, clustering)
            save_embedding(out, view.name, embedding, view.settings.contexts, coarse=True)
            save_text_axes(out, view.name, text_axes(view, halves, workers))
        sketched = choose_sketched(
            text, vocabulary, counts.least_spelled, room.sketches_beside(len(vocabulary.strings))
        )
        save_sketches(out, sketched.hashes, {view.name: sketch_view(view, sketched, workers) for view in views})
        save_characters(out, text.settings.characters)
        save_provenance(out, options, False, text.settings.added)
        save_model_settings(out, counts)
        save_model_history(out, index.store)


def _without_contexts(views: list[StoredView], min_count: int) -> list[Embedding]:
    """Each view's spelling model alone. All views know the same pieces."""
    first = views[0].embedding.spelling
    kept = np.flatnonzero(piece_counts(first, views[0].text) >= min_count) if first else np.zeros(0, np.int64)
    embeddings = []
    for embedding in (view.embedding for view in views):
        contexts, around = embedding.contexts, embedding.contexts.around
        around = around._replace(parts=around.parts[:0], part_at=around.part_at[:0])
        contexts = replace(contexts, around=around, shares=contexts.shares[:0])
        spelling = embedding.spelling and only_pieces(embedding.spelling, kept)
        embeddings.append(replace(embedding, contexts=contexts, projection=embedding.projection[:0], spelling=spelling))
    return embeddings


class _Room:
    """How many strings and sketches fit beside what every model holds."""

    def __init__(self, views: list[StoredView], embeddings: list[Embedding]) -> None:
        model, ranks = views[0].text.word_model, [view.vectors.shape[1] for view in views]
        pieces = len(embeddings[0].spelling.vectors) if embeddings[0].spelling else 0
        taken = sum(array.nbytes for array in (model.table, *model.weights, model.reserved)) if model else 0
        taken += sum(view.centroids.nbytes + 4 * view.vectors.shape[1] ** 2 for view in views) + sum(
            pieces * (_PIECE_BYTES + rank // 2) for rank in ranks
        )
        self._free, self._for_sketches = _BYTES - taken, int(_SKETCHES_SHARE * _BYTES) if pieces else 0
        self._string = _STRING_BYTES + sum(_STRING_VIEW_BYTES + rank // 2 for rank in ranks)
        self._sketch = _SKETCH_BYTES + sum(_SKETCH_VIEW_BYTES + sign_bytes(rank) for rank in ranks)
        self.strings = max(self._free - self._for_sketches, 0) // self._string

    def sketches_beside(self, strings: int) -> int:
        return max(min(self._for_sketches, self._free - strings * self._string), 0) // self._sketch


def _save_vocabulary(out: Writer, old: StoredText, vocabulary: Vocabulary, workers: Workers) -> Phrases:
    """The strings are encoded as a corpus is, so the alphabet has no symbol but theirs."""
    documents = ((Document(string), True) for string in vocabulary.strings)
    text = encode_corpus(documents, old.settings.unit, old.settings.normalization, workers)
    borders, groups = find_borders(text.symbols).astype(np.int32), vocabulary.groups
    starts, lengths = borders[:-1] + 1, np.diff(borders) - 1
    counts = np.minimum(old.groups.counts[groups], np.iinfo(np.int32).max).astype(np.int32)
    save_text(out, text.symbols, starts)
    save_as_they_came(out, text, workers.space)
    save_tree(out, build_trie(text.symbols, starts, lengths, counts, old.tree.max_length, workers.space))
    save_alphabet(out, text.alphabet, text.alphabet.kinds())
    save_documents(out, Documents(np.array([len(text.symbols)]), pack_strings([]), pack_strings([])))
    save_groups(out, Ranges(np.arange(len(groups), dtype=np.int32), counts, lengths))
    phrases = Phrases._make(column[groups] for column in old.phrases)
    wholeness = phrases.wholeness * vocabulary.is_phrase
    phrases = phrases._replace(offsets=np.zeros_like(starts), lengths=lengths, wholeness=wholeness)
    save_phrases(out, phrases, old.termhood[groups])
    save_words(out, _words_among(old.words, vocabulary, np.column_stack([starts, lengths])))
    save_given_words(out, [])
    return phrases


def _words_among(words: Words, vocabulary: Vocabulary, spans: Ints) -> Words:
    """Their rows, after empty ones for the numbers that are set aside, and no sequence."""

    def padded(rows: Array) -> Array:
        return np.concatenate([np.zeros((RARE_WORD + 1, *rows.shape[1:]), rows.dtype), rows])

    sequence = WordSequence._make(array[:0] for array in words.sequence)
    chosen = Words._make([sequence, *(padded(column[vocabulary.words]) for column in words[1:])])
    return chosen._replace(examples=padded(spans[vocabulary.word_strings]))

"""What a user would call in place of the library. Each peer is set up when a race first needs it."""

import io
from functools import cached_property

import numpy as np

from benchmarks.shared.drawing import Drawn
from benchmarks.shared.races import Rival, each, once


class Peers:
    def __init__(self, drawn: Drawn) -> None:
        self._drawn, self._info = drawn, drawn.index.info()

    def counting(self, strings: list[str]) -> Rival:
        """It searches only the drawn text, which favours it."""
        return Rival("fm-index", lambda: each(self._fm_index.count, strings[:2000])())

    def embedding(self, strings: list[str]) -> Rival:
        return Rival("fastText", lambda: each(self._fasttext.get_vector, strings[:100])())

    def classifying(self, view: str, at_once: int) -> Rival:
        shape = self._info.views[view]
        rows, centroids = (np.ones((size, shape["rank"]), np.float32) for size in (at_once, shape["clusters"]))
        return Rival("nearest centroid", each(lambda _: (rows @ centroids.T).argmax(axis=1), range(5), 5 * at_once))

    def ranking(self) -> Rival:
        return Rival("gensim most_similar", lambda: each(self._keyed_vectors.most_similar, [0])())

    def scanning(self) -> Rival:
        return Rival("a scan of a number a group", once(np.ones(self._info.groups, np.float32).sum))

    def tokenizing(self, texts: list[str]) -> Rival:
        def tokenize(text: str) -> list[str]:
            return self._tagger.parse(text).split()

        return Rival("MeCab", lambda: self._tagger and each(tokenize, texts, sum(map(len, texts)))())

    def counting_characters(self, texts: list[str]) -> Rival:
        from sklearn.feature_extraction.text import TfidfVectorizer

        vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(1, 3))
        return Rival("TfidfVectorizer", once(lambda: vectorizer.fit_transform(texts), sum(map(len, texts))))

    def splitting_into_pieces(self, texts: list[str]) -> Rival:
        """A batch, on all cores."""
        size = sum(map(len, texts))
        return Rival(
            "SentencePiece", lambda: self._pieces and once(lambda: self._pieces.encode(texts, out_type=str), size)()
        )

    @cached_property
    def _pieces(self):
        import sentencepiece

        model, lines = io.BytesIO(), (line for text in self._drawn.documents for line in text.split("\n") if line)
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=lines, model_writer=model, vocab_size=8000, hard_vocab_limit=False, minloglevel=2
        )
        return sentencepiece.SentencePieceProcessor(model_proto=model.getvalue())

    @cached_property
    def _fm_index(self):
        from fm_index import FMIndex

        return FMIndex("\n".join(self._drawn.documents))

    @cached_property
    def _fasttext(self):
        from gensim.models import FastText

        # The time of get_vector does not depend on what the model has learnt.
        return FastText([self._drawn.terms], vector_size=100, min_count=1, min_n=2, max_n=4, bucket=500_000).wv

    @cached_property
    def _keyed_vectors(self):
        from gensim.models import KeyedVectors

        model = KeyedVectors(100, self._info.groups)
        # Equal vectors would all tie, which at some sizes makes its choice of the best ten times slower.
        np.random.default_rng(0).standard_normal(dtype=np.float32, out=model.vectors)
        model.fill_norms()
        return model

    @cached_property
    def _tagger(self):
        import fugashi

        return fugashi.Tagger("-Owakati")

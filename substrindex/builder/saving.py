"""The names that the two pipelines import until they switch to `index/`."""

from substrindex.arrays import Floats, Ints
from substrindex.builder.analysis import Analysis
from substrindex.embedding.projection import Embedding
from substrindex.index import vectors as stored
from substrindex.index.embedding import Features, save_embedding, save_features
from substrindex.index.text import save_text as save_text
from substrindex.store.writer import Writer


def save_analysis(out: Writer, analysis: Analysis) -> None:
    analysis.save(out)


def save_vectors(out: Writer, analysis: Analysis, view: str, vectors: Floats, clustering: stored.Clustering) -> None:
    stored.save_vectors(out, view, vectors, analysis.phrases.tiers(), clustering)


def save_contexts(out: Writer, view: str, names: list[str], embedding: Embedding, columns: Ints, counts: Ints) -> None:
    save_features(out, view, Features(columns, counts))
    save_embedding(out, view, embedding, names)

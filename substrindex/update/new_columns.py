"""A fitted embedding over a text that has grown: new symbols and parts get columns, and the old ones stay."""

from dataclasses import replace

import numpy as np

from substrindex.arrays import Array, Floats, Ints, bounds_of, frozen
from substrindex.builder.analysis import Analysis
from substrindex.builder.blocks import even_blocks
from substrindex.builder.decomposition import symbol_columns
from substrindex.builder.salience import salience
from substrindex.embedding.contexts import PARTS, SOURCE, START, SYMBOLS, WIDTH, Surroundings, width_of
from substrindex.embedding.parts import divide, index_parts
from substrindex.embedding.projection import ContextModel, Embedding
from substrindex.embedding.recipes import Recipe
from substrindex.embedding.sparse import Rows, multiply, multiply_transposed
from substrindex.runtime.space import Space
from substrindex.runtime.workers import Workers
from substrindex.suffixes.groups import Ranges
from substrindex.update.analysis import Lineage

_SPREAD_SAMPLE = 2000
_FEWEST_TEACHERS, _TEACHERS_PER_COLUMN = 2000, 16


def widen(old: Embedding, analysis: Analysis, recipe: Recipe, occurrences: int, space: Space) -> tuple[Embedding, Ints]:
    """The embedding with a row of zeros for each new column, and where each old column has moved to."""
    tree, before = analysis.tree, old.contexts
    parts = _extend_parts(before.around.parts, analysis, recipe)
    layout = before.layout.copy()
    layout[layout[:, SOURCE] == SYMBOLS, WIDTH] = symbol_columns(analysis, recipe)
    layout[layout[:, SOURCE] == PARTS, WIDTH] = len(parts) - 1
    layout[:, START] = bounds_of(layout[:, WIDTH])[:-1]

    sizes = {SYMBOLS: analysis.text.counts, PARTS: np.diff(parts)}
    moved, shares = np.empty(width_of(before.layout), np.int64), np.zeros(width_of(layout), np.float32)
    for (source, start, width), (old_start, old_width) in zip(
        layout[:, [SOURCE, START, WIDTH]].tolist(), before.layout[:, [START, WIDTH]].tolist(), strict=True
    ):
        columns, shared = moved[old_start : old_start + old_width], int(source == SYMBOLS)
        columns[:] = start + np.arange(old_width)
        columns[-1] += shared * (width - old_width)  # The column of all rare symbols stays the last.
        shares[columns] = before.shares[old_start : old_start + old_width]
        if width > old_width:
            new = np.arange(old_width, width) - shared
            new_shares = sizes[source][new] / len(tree.text)
            shares[columns] *= 1 - new_shares.sum()
            shares[start + new] = new_shares

    projection = space.zeros((len(shares), old.projection.shape[1]), np.float32)
    projection[moved] = old.projection
    around = Surroundings(tree.text, tree.suffixes, analysis.words.sequence, parts, index_parts(parts))
    kinds = analysis.kinds if recipe.weighted else None
    contexts = ContextModel(around, frozen(layout), occurrences, frozen(shares), before.block_weights, kinds)
    return replace(old, contexts=contexts, projection=frozen(projection)), moved


def _extend_parts(parts: Ints, analysis: Analysis, recipe: Recipe) -> Ints:
    border = parts[-1] - 1
    documents = analysis.documents[np.searchsorted(analysis.documents, border, "right") :] - border
    return frozen(
        np.append(parts[:-1], divide(recipe, analysis.tree.text[border:], analysis.kinds, documents) + border)
    )


def fold_in(
    embedding: Embedding,
    moved: Ints,
    analysis: Analysis,
    lineage: Lineage,
    recipe: Recipe,
    random: np.random.Generator,
    stage: str,
    workers: Workers,
) -> Embedding:
    """Give each new column the row that the decomposition would have, to first order: X' H over the squares of H.

    The old groups that occur in the new text tell X' H, and a sample of all old groups tells the squares. That gives
    V S^(1 - p) for H = U S^p, where the projection is V S^(p - 1): the squares of its own columns make up the rest.
    """
    new = np.setdiff1d(np.arange(len(embedding.projection)), moved, assume_unique=True)
    weights = salience(analysis, recipe) if recipe.weighted else np.ones(len(lineage.ancestors))
    weights = weights * (lineage.old_counts > 0)
    grown = weights * (analysis.groups.counts > lineage.old_counts)
    if not len(new) or not grown.any():
        return embedding

    def blocks(weights: Array, size: int) -> list[tuple[Ranges, Floats]]:
        chances = np.minimum(weights * (size / weights.sum()), 1)
        drawn = np.flatnonzero(random.random(len(weights)) < chances)
        strings, stands_for = analysis.groups.select(drawn), (weights[drawn] / chances[drawn]).astype(np.float32)
        return [(strings.select(block), stands_for[block]) for block in even_blocks(strings, embedding.contexts)]

    place = np.full(len(embedding.projection), -1, np.int32)
    place[new] = np.arange(len(new))
    squares = sum(workers.map(None, _squares, blocks(weights, _SPREAD_SAMPLE), embedding))
    projection = workers.space.copy(embedding.projection)
    scale = np.einsum("ij,ij->j", projection, projection) / np.maximum(squares, 1e-20)
    teachers = blocks(grown, max(_FEWEST_TEACHERS, min(_TEACHERS_PER_COLUMN * len(new), len(grown) // 20)))
    for columns, products in workers.map(stage, _products, teachers, embedding, place):
        projection[new[columns]] += products * scale
    return replace(embedding, projection=frozen(projection))


def _coordinates(strings: Ranges, embedding: Embedding) -> tuple[Rows, Floats]:
    """Rows of X, and those of H before they are scaled to one length."""
    rows = embedding.contexts.rows(embedding.contexts.count(strings))
    return rows, multiply(rows, embedding.projection) - embedding.mean


def _squares(block: tuple[Ranges, Floats], embedding: Embedding) -> Array:
    strings, weights = block
    return weights @ _coordinates(strings, embedding)[1].astype(np.float64) ** 2


def _products(block: tuple[Ranges, Floats], embedding: Embedding, place: Ints) -> tuple[Ints, Floats]:
    """The new columns that a block has, and X' H for those."""
    strings, weights = block
    rows, coordinates = _coordinates(strings, embedding)
    kept = np.flatnonzero(place[rows.columns] >= 0)
    columns, numbers = np.unique(place[rows.columns[kept]], return_inverse=True)
    rows = Rows(np.searchsorted(kept, rows.bounds), numbers.astype(np.int32), rows.values[kept])
    return columns, multiply_transposed(rows, coordinates * weights[:, None], len(columns))

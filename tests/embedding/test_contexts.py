from collections import Counter

import brute_force
import numpy as np
import pytest
from stages import MODES, analysed, representatives, running

from substrindex.embedding import contexts, parts
from substrindex.embedding.recipes import Context, recipe_for
from substrindex.suffixes.groups import Ranges
from substrindex.words.sequence import words_before

EVERY = 10**6


@pytest.fixture(params=[(seed, unit) for seed in range(7) for unit in ("char", "word")], ids=str)
def case(request, monkeypatch):
    monkeypatch.setattr(parts, "_BLOCK", 11)
    seed, unit = request.param
    documents = brute_force.random_documents(seed, unit, size=90)
    return brute_force.Corpus(documents, unit), analysed(documents, unit=unit, min_count=4, max_length=4)


def count(found, recipe, mode, occurrences=EVERY, blocks=None):
    tree = found.tree
    starts = parts.divide(recipe, tree.text, found.kinds, found.documents)
    layout = contexts.column_layout(
        blocks or recipe.contexts, len(found.kinds) + 1, len(found.words.examples), len(starts) - 1
    )
    around = contexts.Surroundings(tree.text, tree.suffixes, found.words.sequence, starts, parts.index_parts(starts))
    with running(mode):
        return (
            contexts.count_contexts(around, layout, Ranges.select(found.groups, slice(None)), occurrences),
            layout,
            starts,
        )


def dense(rows, layout):
    matrix = np.zeros((len(rows.bounds) - 1, contexts.width_of(layout)))
    np.add.at(matrix, (np.repeat(np.arange(len(matrix)), np.diff(rows.bounds)), rows.columns), rows[2])
    return matrix


def paper_matrix(found, view, mode):
    counted, layout, starts = count(found, recipe_for(view, found.writing, paper=True), mode)
    return dense(contexts.raw_rows(counted, layout), layout), starts


@pytest.mark.parametrize("mode", MODES)
def test_the_papers_three_matrices(case, mode):
    corpus, found = case
    strings, spellings = representatives(found), [*found.text.alphabet.spellings, None]
    sides = [[side[each] for side in corpus.beside(string) for each in spellings] for string in strings]
    assert paper_matrix(found, "adjacent", mode)[0].tolist() == sides

    holders = [{number for number, _ in corpus.occurrences(string)} for string in strings]
    expected = [[number in each for number in range(len(corpus.documents))] for each in holders]
    assert paper_matrix(found, "document", mode)[0].tolist() == expected

    matrix, starts = paper_matrix(found, "sentence", mode)
    assert set(np.unique(matrix)) <= {0, 1}
    for string, row in list(zip(strings, matrix, strict=True))[::5]:
        sentences = {corpus.sentence_of(*place) for place in corpus.occurrences(string)}
        assert set(starts[np.flatnonzero(row)]) == {found.documents[number] + at for number, at in sentences}


def window(sequence, place, direction, context):
    """The numbers at the context's distances, up to and with the edge of the document."""
    numbers = []
    while len(numbers) < context.farthest and 0 not in numbers:
        numbers.append(int(sequence[place + direction * len(numbers)]))
    return numbers[context.nearest - 1 :]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("occurrences", [5, EVERY])
def test_windows_of_symbols_and_words(case, mode, occurrences):
    _, found = case
    sources = ["symbols"] if found.writing == "words" else ["symbols", "words"]
    shapes = [(True, False, 1, 1), (False, True, 1, 1), (True, True, 1, 4), (False, True, 2, 2)]
    blocks = [Context("", source, *shape) for source in sources for shape in shapes]
    counted, layout, _ = count(found, recipe_for("adjacent", found.writing, True), mode, occurrences, blocks)
    matrix = dense(counted._replace(bounds=counted.bounds[:: len(layout)]), layout)
    segments = found.words.sequence
    for row, first, size, length in zip(matrix, *(column.tolist() for column in found.groups), strict=True):
        taken, expected = min(size, occurrences), Counter()
        for i in range(taken):
            start = int(found.tree.suffixes[first + (2 * i + 1) * size // (2 * taken)])
            for context, column in zip(blocks, layout[:, contexts.START], strict=True):
                sequence, left, right = found.tree.text, start - 1, start + length
                if context.source == "words":
                    sequence = segments.numbers
                    left, right = segment_starts(segments, start) - 1, segment_starts(segments, start + length)
                expected.update(column + n for n in window(sequence, left, -1, context) * context.left)
                expected.update(column + n for n in window(sequence, right, 1, context) * context.right)
        assert {column: row[column] for column in np.flatnonzero(row)} == expected


def segment_starts(segments, position):
    return words_before(type(segments)(*(column.data for column in segments)), position)


@pytest.mark.parametrize("mode", MODES)
def test_weights(case, mode):
    _, found = case
    recipe = recipe_for("blend", found.writing, paper=False)
    counted, layout, _ = count(found, recipe, mode)
    matrix = dense(counted._replace(bounds=counted.bounds[:: len(layout)]), layout)
    shares, weights = contexts.column_shares([counted], layout), np.float32([each.weight for each in recipe.contexts])
    with running(mode):
        weighted = dense(contexts.weighted_rows(counted, 1 / np.sqrt(shares), weights), layout)
    for (start, width), context in zip(layout[:, [contexts.START, contexts.WIDTH]], recipe.contexts, strict=True):
        block = slice(start, start + width)
        totals = matrix[:, block].sum(axis=0) + 1
        np.testing.assert_allclose(shares[block], totals / totals.sum(), rtol=1e-5)
        roots = np.sqrt(matrix[:, block] / np.sqrt(shares[block]))
        unit = roots / np.linalg.norm(roots, axis=1, keepdims=True)
        np.testing.assert_allclose(weighted[:, block], context.weight * unit, atol=1e-5)

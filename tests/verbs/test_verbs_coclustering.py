import math

import numpy as np
import pytest
from scipy.sparse import csr_array

from substrindex import verbs
from substrindex.runtime.kernels import compiled
from substrindex.runtime.workers import start_workers
from substrindex.verbs.aizawa import cell_information, information, prune
from substrindex.verbs.blocks import Block
from substrindex.verbs.growth import merge_near_duplicates
from substrindex.verbs.matrix import Matrix
from substrindex.verbs.similarity import nearest_by_cosine
from substrindex.verbs.weights import unit_length, weighted


def gain(grid, verb_sums, noun_sums, total, discount):
    """What a block gains (equation 1). The sums are its verbs' and nouns' counts in the whole table."""
    apart = cell_information(grid, verb_sums, noun_sums, total, discount).sum()
    return float(information(grid.sum(), verb_sums.sum(), len(grid), noun_sums.sum(), total, discount) - apart)


def gain_by_the_formula(table, rows, columns, d):
    total, f_verb, f_noun = table.sum(), table.sum(axis=1), table.sum(axis=0)
    p_verb, p_noun = (f_verb - d) / total, f_noun / total
    apart = 0.0
    for t in rows:
        for n in columns:
            if p := (f_verb[t] - d) / f_verb[t] * table[t, n] / total:
                apart += p * math.log(p / (p_verb[t] * p_noun[n]))
    p = (f_verb[rows].sum() - d) / f_verb[rows].sum() * table[np.ix_(rows, columns)].sum() / total
    return total * (p * math.log(p / (p_verb[rows].sum() * p_noun[columns].sum())) - apart)


def block_of(table, rows, columns):
    return table[np.ix_(rows, columns)], table.sum(axis=1)[rows], table.sum(axis=0)[columns], table.sum()


def random_table(seed):
    return np.random.default_rng(seed).poisson(0.9, (30, 40)).astype(float)


@pytest.mark.parametrize(("corner", "expected"), [(1, 0.3316), (0, -0.5928)])
def test_gain_of_a_two_by_two_block(corner, expected):
    margins = np.full(2, 10.0)
    assert gain(np.array([[1.0, 1], [1, corner]]), margins, margins, 1000, 0.5) == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize("seed", range(5))
def test_gain_is_the_direct_formula_and_never_positive_without_a_discount(seed):
    table, rows, columns = random_table(seed), [1, 4, 9], [0, 2, 3, 7]
    assert gain(*block_of(table, rows, columns), 0.7) == pytest.approx(gain_by_the_formula(table, rows, columns, 0.7))
    assert gain(*block_of(table, rows, columns), 0) <= 1e-9


@pytest.mark.parametrize("seed", range(5))
def test_pruning_ends_where_no_removal_gains(seed):
    table = random_table(seed)
    verb_use, noun_use, gained = compiled(prune)(*block_of(table, range(9), range(12)), 0.9)
    rows, columns = (np.flatnonzero(np.isfinite(use)).tolist() for use in (verb_use, noun_use))
    assert min(len(rows), len(columns)) >= 2
    assert gained == pytest.approx(gain_by_the_formula(table, rows, columns, 0.9))
    smaller = [([r for r in rows if r != gone], columns) for gone in rows if len(rows) > 2]
    smaller += [(rows, [c for c in columns if c != gone]) for gone in columns if len(columns) > 2]
    assert all(gain(*block_of(table, *each), 0.9) <= gained + 1e-6 for each in smaller)


def planted():
    """20 blocks of 4 verbs and 10 nouns, with noise. Each odd block shares a verb with the one before it."""
    random = np.random.default_rng(0)
    blocks = [[f"v{block}.{i}" for i in range(4)] for block in range(20)]
    for block in range(1, 20, 2):
        blocks[block][0] = blocks[block - 1][0]
    rows = [
        (verb, "を", f"n{block}.{i}", int(random.integers(3, 9)))
        for block, members in enumerate(blocks)
        for verb in members
        for i in range(10)
    ]
    rows += [(rows[a][0], "を", rows[b][2], 1) for a, b in random.integers(len(rows), size=(60, 2))]
    return blocks, rows


@pytest.mark.parametrize("paper", [False, True])
def test_planted_overlapping_blocks_come_back_with_their_nouns(built, paper):
    blocks, rows = planted()
    found = {frozenset(cluster.verbs): set(cluster.nouns) for cluster in built(rows, paper=paper).clusters()}
    assert found == {frozenset(members): {f"n{b}.{i}-を" for i in range(10)} for b, members in enumerate(blocks)}


@pytest.mark.parametrize("paper", [False, True])
def test_a_verb_with_two_senses_sits_in_two_clusters(built, paper):
    senses = built(None, paper=paper).query("進行する").clusters
    (progress,) = (sense for sense in senses if "はかどる" in sense.verbs)
    (motion,) = (sense for sense in senses if "移動する" in sense.verbs)
    assert "計画-が" in progress.nouns and "計画-が" not in motion.nouns
    assert "バス-が" in motion.nouns and "バス-が" not in progress.nouns


@pytest.mark.parametrize("paper", [False, True])
def test_heavily_linked_words_are_left_out(built, paper):
    blocks, rows = planted()
    rows += [("する", case, noun, 2) for _, case, noun, _ in rows] + [(row[0], "を", "こと", 2) for row in rows]
    store = built(rows, paper=paper, max_verb_links=30, max_noun_links=20)
    assert not store.query("する").clusters and not store.query("ことを").clusters
    assert store.query(blocks[0][1]).clusters


def test_pairs_seen_once_are_dropped_by_option(built):
    rows = [*planted()[1], ("v0.1", "が", "once", 1)]
    assert [built(rows, min_count=least).query("once-が").count for least in (1, 2)] == [1, 0]


def test_weightings():
    counts = csr_array(np.array([[1.0, 3, 7]]))
    assert [weighted(counts, name).data.tolist() for name in ("counts", "log", "binary")] == [
        [1, 3, 7],
        [1, 2, 3],
        [1, 1, 1],
    ]


def test_spellings_alone_make_no_cluster(built):
    extra = [(verb, "を", f"声{i}", 5) for verb in ("張りあげる", "はり上げる", "張り上げる") for i in range(10)]
    answer = built(planted()[1] + extra).query("張りあげる")
    assert set(answer.spellings) == {"はり上げる", "張り上げる"}
    assert not answer.clusters


def test_a_lexicon_seeds_a_pair_that_falls_short_by_itself(built):
    rows = planted()[1] + [(verb, "が", f"x{i}", 5) for verb in "ab" for i in range(5)]
    least = built(rows).query("a").clusters[0].score * 1.1
    assert not built(rows, min_score=least).query("a").clusters
    seeded = built(rows, min_score=least, lexicon={"a": [["class"]], "b": [["class"]]})
    assert seeded.query("a").clusters[0].verbs == ["a", "b"]


def test_a_lexicon_seeds_the_published_method(built):
    # Each verb's own two best nouns lead elsewhere, so only the class brings a and b together.
    rows = planted()[1] + [(verb, "が", noun, 2) for verb in "abc" for noun in ("x", "y")]
    rows += [(verb, "が", f"{own}{i}", 2) for own in "abc" for verb in (own, own * 2) for i in range(2)]
    lexicon = {"a": [["class"]], "b": [["class"]]}
    without, seeded = (built(rows, paper=True, max_members=2, lexicon=each).query("x-が") for each in (None, lexicon))
    assert not without.clusters
    assert set(seeded.clusters[0].verbs) == {"a", "b"}


def test_near_duplicates_merge_only_in_the_same_sense():
    profiles = Matrix.of(csr_array(np.ones((5, 6))))
    blocks = [Block([0, 1, 2], [0, 1, 2], 3), Block([0, 1, 3], [0, 1, 2], 2), Block([0, 1, 4], [3, 4, 5], 1)]
    assert [block.verbs for block in merge_near_duplicates(blocks, profiles, 50)] == [[0, 1, 2, 3], [0, 1, 4]]


def test_nearest_by_cosine_is_exact():
    dense = random_table(0) * np.random.default_rng(1).random((30, 40))
    profiles = unit_length(csr_array(dense))
    with start_workers(2) as workers:
        found = nearest_by_cosine(Matrix.of(profiles), profiles, 5, workers)
    unit = dense / np.linalg.norm(dense, axis=1, keepdims=True)
    assert found.verbs.tolist() == np.argsort(-(unit @ unit.T), axis=1)[:, 1:6].tolist()


def test_same_store_whatever_the_threads_and_the_order_of_rows(tmp_path):
    # Large enough for PLSI to be split into blocks.
    random = np.random.default_rng(0)
    rows = [(f"v{v}", "を", f"n{n}") for v, n in random.integers((600, 5000), size=(120_000, 2)).tolist()]
    for name, table, threads, seed in (("a", rows, 1, 0), ("b", rows[::-1], 3, 0), ("c", rows, 1, 1)):
        verbs.build(table, tmp_path / name, threads=threads, seed=seed, runs=1, rounds=2, classes=8)
    a, b, c = ((tmp_path / name).read_bytes() for name in "abc")
    assert a == b != c

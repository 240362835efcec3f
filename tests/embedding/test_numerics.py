import numpy as np
import pytest
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from stages import MODES, running

from substrindex.arrays import unit_rows
from substrindex.embedding import exchange, kmeans, svd
from substrindex.embedding.hierarchy import bit_paths, coarsen, grow_tree
from substrindex.embedding.sparse import Rows, multiply, multiply_transposed
from substrindex.runtime.workers import start_workers


@pytest.fixture
def workers(monkeypatch):
    for module in (svd, kmeans, exchange):
        monkeypatch.setattr(module, "_BLOCK", 37)
    with start_workers(2) as started:
        yield started


def as_rows(matrix):
    sparse = csr_array(matrix)
    return Rows(sparse.indptr.astype(np.int64), sparse.indices.astype(np.int32), sparse.data.astype(np.float32))


def test_sparse_products_match_dense_ones_and_each_other_to_the_bit():
    random = np.random.default_rng(0)
    matrix = random.random((60, 40)) * (random.random((60, 40)) < np.linspace(0, 0.5, 60)[:, None])
    table, products = random.standard_normal((60, 19), np.float32), []
    for mode in MODES:
        with running(mode):
            products.append(multiply(as_rows(matrix), table[:40]))
    np.testing.assert_array_equal(*products)
    np.testing.assert_allclose(products[0], matrix @ table[:40], atol=1e-5)
    np.testing.assert_allclose(multiply_transposed(as_rows(matrix), table, 40), matrix.T @ table, atol=1e-5)


@pytest.mark.parametrize("centre", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_the_svd_matches_an_exact_one(seed, centre, workers):
    random = np.random.default_rng(seed)
    matrix = (random.standard_normal((300, 80)) * 0.85 ** np.arange(80)) @ random.standard_normal((80, 120)) + 1
    found = svd.decompose(as_rows(matrix), 120, 10, 2, centre, random, workers)
    _, values, directions = np.linalg.svd(matrix - centre * matrix.mean(axis=0))
    np.testing.assert_allclose(found.singular_values, values[:10], rtol=1e-3)
    np.testing.assert_allclose(np.abs(directions[:10] @ found.directions), np.eye(10), atol=0.02)
    np.testing.assert_allclose(found.mean, centre * matrix.mean(axis=0) @ found.directions, atol=1e-3)


@pytest.mark.parametrize("scale", [1, 1000])
@pytest.mark.parametrize(("iterations", "centre"), [(0, False), (2, True)])
@pytest.mark.parametrize("distinct", [1, 2, 6])
def test_the_svd_of_repeated_rows_drops_the_null_directions(distinct, iterations, centre, scale, workers):
    random = np.random.default_rng(distinct)
    matrix = scale ** (not centre) * random.poisson(2, (distinct, 50))[np.arange(200) % distinct] / 7
    found = svd.decompose(as_rows(matrix), 50, 20, iterations, centre, random, workers)
    exact = np.linalg.svd(matrix - centre * matrix.mean(axis=0), compute_uv=False)
    np.testing.assert_allclose(found.singular_values, exact[: distinct - centre], rtol=1e-3)


def blobs(random, size, centres, noise):
    middles = random.standard_normal((centres, 24))
    return unit_rows(
        (middles[random.integers(centres, size=size)] + noise * random.standard_normal((size, 24))).astype("f")
    )


@pytest.mark.parametrize("seed", range(3))
def test_kmeans_fits_about_as_well_as_scikit_learn(seed, workers):
    random = np.random.default_rng(seed)
    rows = blobs(random, 3000, 300, 0.7)
    centroids = kmeans.fit_centroids(rows, 50, random, "", workers)
    reference = unit_rows(KMeans(50, n_init=1, random_state=seed).fit(rows).cluster_centers_)
    assert (rows @ centroids.T).max(axis=1).mean() > 0.97 * (rows @ reference.T).max(axis=1).mean()
    np.testing.assert_allclose(np.linalg.norm(centroids, axis=1), 1, atol=1e-5)
    np.testing.assert_array_equal(kmeans.assign(rows, centroids, workers), (rows @ centroids.T).argmax(axis=1))


@pytest.mark.parametrize("distinct", [1, 2, 40])
def test_kmeans_gives_no_more_clusters_than_distinct_rows(distinct, workers):
    random = np.random.default_rng(distinct)
    rows = blobs(random, 500, distinct, 0)
    centroids = kmeans.fit_centroids(rows, 60, random, "", workers)
    assert len(centroids) == len(set(kmeans.assign(rows, centroids, workers))) == distinct


def test_draws_follow_the_weights_without_repeats():
    random, weights = np.random.default_rng(0), np.array([1.0, 2, 7])
    draws = np.array([kmeans.draw(weights, 2, random) for _ in range(3000)])
    assert (draws[:, 0] != draws[:, 1]).all()
    np.testing.assert_allclose(np.bincount(draws[:, 0]) / 3000, weights / 10, atol=0.03)


@pytest.mark.parametrize("size", [2, 3, 40])
def test_every_cut_of_the_tree_is_wards(size):
    centroids = blobs(np.random.default_rng(size), size, 5, 0.5)
    order, splits = grow_tree(centroids)
    paths = bit_paths(splits)
    assert paths == sorted(set(paths))
    assert sum(2.0 ** -len(path) for path in paths) == 1
    for clusters in range(1, size + 1):
        *labels, unknown = coarsen(splits, clusters).tolist()
        assert (sorted(set(labels)), unknown) == (list(range(clusters)), clusters)
        assert adjusted_rand_score(labels, cut_tree(linkage(centroids, "ward"), clusters).ravel()[order]) == 1
        coarse = bit_paths(splits[splits < clusters - 1])
        assert clusters == 1 or all(path.startswith(coarse[label]) for path, label in zip(paths, labels, strict=True))


def test_a_tree_of_one_cluster():
    _, splits = grow_tree(np.ones((1, 3), np.float32))
    assert (bit_paths(splits), coarsen(splits, 1).tolist()) == (["0"], [0, 1])


def class_bigram_likelihood(classes):
    """Without the words' own term, which no move changes."""

    def n_log_n(values):
        counts = np.unique(values, return_counts=True)[1]
        return counts @ np.log(counts)

    return n_log_n(classes[:-1] * 1000 + classes[1:]) - n_log_n(classes[:-1]) - n_log_n(classes[1:])


@pytest.mark.parametrize("seed", range(6))
def test_no_pass_of_the_exchange_lowers_the_likelihood_or_empties_a_class(seed, workers, monkeypatch):
    monkeypatch.setattr(exchange, "_PASSES", 1)
    monkeypatch.setattr(exchange, "_TABLE", 50)
    random, words, clusters = np.random.default_rng(seed), 60, 3 + 2 * seed
    roles = np.cumsum(random.choice([0, 1, 1, 1, 2], 4000)) % 6
    text = np.int32([words, *(roles * 10 + random.zipf(1.5, 4000) % 12), words])
    labels = (random.permutation(words) % clusters).astype(np.int32)
    scores = []
    for _ in range(5):
        scores.append(class_bigram_likelihood(np.append(labels, [clusters, clusters + 1])[text]))
        labels = exchange.exchange(text, np.arange(words + 2), labels, clusters, workers)
        assert set(labels) == set(range(clusters))
    assert min(np.diff(scores)) > -1e-6
    assert scores[-1] > scores[0] + 100

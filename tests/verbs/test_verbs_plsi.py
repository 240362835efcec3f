from itertools import pairwise

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.stats import entropy

from substrindex import verbs
from substrindex.runtime.workers import start_workers
from substrindex.verbs.divergence import nearest_by_divergence, skew_divergences
from substrindex.verbs.matrix import Matrix
from substrindex.verbs.plsi import fit

COUNTS = np.random.default_rng(0).poisson(np.random.default_rng(1).gamma(0.5, 3, (12, 20))).astype(float)


def fitted(rounds, beta):
    """P(z), P(v | z) and P(n | z) after so many rounds."""
    by_noun = Matrix.of(csr_array(COUNTS.T))
    with start_workers(1) as workers:
        model = fit(by_noun, verbs.Options(classes=4, rounds=rounds, beta=beta), 0, workers)
    mass = model.verbs.sum(axis=0, dtype=float)
    return mass / mass.sum(), model.verbs / mass, model.nouns / model.nouns.sum(axis=0, dtype=float)


def test_untempered_likelihood_never_falls():
    likelihoods = [(COUNTS * np.log(np.einsum("z,vz,nz->vn", *fitted(n, 1)))).sum() for n in range(1, 30)]
    assert all(later >= earlier - 1e-3 for earlier, later in pairwise(likelihoods))
    assert likelihoods[-1] > likelihoods[0] + 10


@pytest.mark.parametrize("beta", [0.75, 1])
def test_a_round_is_the_textbook_round(beta):
    p_class, p_verb, p_noun = fitted(3, beta)
    posterior = p_class * (p_verb[:, None] * p_noun[None]) ** beta
    expected = COUNTS[..., None] * posterior / posterior.sum(axis=2, keepdims=True)
    mass = expected.sum(axis=(0, 1))
    textbook = mass / mass.sum(), expected.sum(axis=1) / mass, expected.sum(axis=0) / mass
    for ours, theirs in zip(fitted(4, beta), textbook, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-5)


def random_classes():
    return np.random.default_rng(0).dirichlet(np.full(10, 0.5), (200, 2)).astype(np.float32)


def test_skew_divergence_is_averaged_over_runs_whose_classes_may_permute():
    classes = random_classes()
    expected = entropy(classes[0], 0.99 * classes + 0.01 * classes[0], axis=-1).mean(axis=1)
    classes[:, 1] = classes[:, 1, ::-1]
    np.testing.assert_allclose(skew_divergences(classes[0], classes), expected, atol=1e-5)


def test_nearest_verbs_are_those_of_a_full_search():
    classes = random_classes()
    with start_workers(1) as workers:
        nearest, _ = nearest_by_divergence(classes, np.arange(200), workers)
    assert nearest[:, :5].tolist() == [np.argsort(skew_divergences(each, classes))[1:6].tolist() for each in classes]


def test_sets_and_clusters_of_the_sample(sample_store):
    store = verbs.open(sample_store)
    assert {each.verb for each in store.query("建てる", k=2).neighbors} == {"建設する", "築く"}
    assert {len(cluster.verbs) for cluster in store.clusters("plsi", size=3)} == {3}
    clusters = store.clusters("plsi")
    (building,) = (cluster for cluster in clusters if "建てる" in cluster.verbs)
    assert set(building.verbs) == {"建てる", "建設する", "築く"} and "家-を" in building.nouns
    members = [verb for cluster in clusters for verb in cluster.verbs]
    assert len(members) == len(set(members))

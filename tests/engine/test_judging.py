"""Scores and k-means against scikit-learn's, and the advice in a run's display."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import KMeans
from sklearn.datasets import load_wine
from sklearn.metrics import adjusted_rand_score, silhouette_score

from aplab.engine import AffinityPropagation, SimilarityMatrix
from aplab.engine.kmeans import improving, restarting
from aplab.engine.scores import adjusted_rand_index, silhouette, traits

RANDOM = np.random.default_rng(0)
POINTS = RANDOM.normal(size=(300, 4))
LABELS = np.r_[RANDOM.integers(0, 5, 298) * 7, 100, 200]  # the last two are alone


@pytest.mark.parametrize(
    "metric", ["sqeuclidean", "euclidean", "manhattan", "cosine", "correlation"]
)
def test_the_silhouette_is_scikit_learns(metric):
    ours = silhouette(SimilarityMatrix.of_points(POINTS, metric), LABELS)
    assert ours == pytest.approx(silhouette_score(POINTS, LABELS, metric=metric))


def test_squared_distances_give_the_usual_silhouette_even_among_copies():
    points = POINTS.round()[:, :1]
    labels = (points[:, 0] * 2 + LABELS % 2 + 10).astype(int)
    for each in (LABELS, labels):
        ours = silhouette(SimilarityMatrix.of_points(points), each, squared=True)
        assert ours == pytest.approx(silhouette_score(points, each))


def test_positive_similarities_are_measured_from_the_best_link():
    S = np.corrcoef(POINTS)
    np.fill_diagonal(S, -1)
    distances = S.max() - S
    np.fill_diagonal(distances, 0)
    expected = silhouette_score(distances, LABELS, metric="precomputed")
    assert silhouette(SimilarityMatrix.of(S), LABELS) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("far", "labels"), [(-9, [0, 0, 0]), (-9, [0, 1, 2]), (-9, [0, 0, -1]), (-np.inf, [0, 0, 2])]
)
def test_where_there_is_no_silhouette(far, labels):
    matrix = SimilarityMatrix.of([[0, -1, far], [-1, 0, -4], [far, -4, 0]])
    assert silhouette(matrix, np.array(labels)) is None


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from("abc")), min_size=1, max_size=12))
def test_the_adjusted_rand_index_is_scikit_learns(pairs):
    one, other = zip(*pairs, strict=True)
    assert adjusted_rand_index(one, other) == pytest.approx(adjusted_rand_score(one, other))


def test_traits_are_the_columns_that_differ_whatever_their_units():
    labels = np.arange(300) % 2
    points = POINTS * (1000, 1, 0, 1) + np.outer(labels, (0, 2, 0, -9))
    assert traits(points, labels) == {0: [3, 1], 1: [3, 1]}


def test_from_the_same_start_kmeans_ends_where_scikit_learns_does():
    def ending():
        yield (yield from improving(POINTS, POINTS[:6]))

    *_, ours = ending()
    theirs = KMeans(6, init=POINTS[:6], n_init=1, tol=0).fit(POINTS)
    assert ours.labels.tolist() == theirs.labels_.tolist()
    assert ours.centres == pytest.approx(theirs.cluster_centers_)
    assert ours.error == pytest.approx(theirs.inertia_)


@pytest.mark.parametrize("offset", [0, 1e11])
def test_the_best_restart_is_as_good_as_scikit_learns(offset):
    wine = load_wine().data
    results = list(filter(None, restarting(wine + offset, 3, 20)))
    assert len(results) == 20
    expected = KMeans(3, n_init=20, random_state=0).fit(wine).inertia_
    assert min(means.error for means in results) == pytest.approx(expected)


def test_a_display_advises_only_a_finished_run_with_something_wrong():
    points = POINTS[:40]
    assert "Advice" not in AffinityPropagation(points).run()._repr_html_()
    assert "Advice" not in AffinityPropagation(points, 0).step()._repr_html_()
    count = len(AffinityPropagation(points).run().exemplars)
    remedy = f"With the median preference it converges, to {count} clusters."
    assert remedy in AffinityPropagation(points, 0).run()._repr_html_()


def test_a_display_promises_nothing_about_a_run_with_a_limit_of_its_own():
    html = AffinityPropagation(POINTS[:40], max_iterations=3).run()._repr_html_()
    assert "It does not converge. Try" in html


def test_a_display_names_a_dominant_column_as_text():
    table = pd.DataFrame(POINTS[:40] * (1, 100, 1, 1), columns=["a", "<b>", "c", "d"])
    html = AffinityPropagation(table).run()._repr_html_()
    assert "Column “&lt;b&gt;” has over 99.9%" in html
    assert "With standardized columns" in html

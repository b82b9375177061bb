"""Bad input gets a plain message, and similarities are what they claim to be."""

import tracemalloc
import warnings
from functools import cache
from typing import Any

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array, csr_matrix
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import haversine_distances

from aplab.engine import AffinityPropagation, similarities
from aplab.engine.similarity import Metric
from aplab.engine.spelling import edit_distances


@pytest.mark.parametrize(
    ("points", "options", "message"),
    [
        ([], {}, "empty"),
        ([[]], {}, "empty"),
        ([[1, 2], [3]], {}, "equal length"),
        ([["a", "b"]], {}, "real numbers"),
        ([1j, 2], {}, "real numbers"),
        ([[1, 2], [3, np.nan]], {}, r"NaN, first at \[1, 1\]"),
        ([1, np.inf], {}, "infinite"),
        (np.zeros((2, 2, 2)), {}, "one row per point"),
        ([1, 2], {"damping": 1}, "damping"),
        ([1, 2], {"damping": -0.1}, "damping"),
        ([1, 2], {"damping": np.nan}, "damping"),
        ([1, 2], {"preference": np.nan}, "finite"),
        ([1, 2], {"preference": [1, 2, 3]}, "one per point"),
        ([1, 2], {"tolerance": -1}, "tolerance"),
        ([1, 2], {"stable_for": 1.5}, "stable_for"),
        ([1, 2], {"max_iterations": 0}, "max_iterations"),
    ],
)
def test_bad_arguments(points: Any, options: dict[str, Any], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        AffinityPropagation(points, **options)


@pytest.mark.parametrize(
    ("S", "message"),
    [([[0, 1]], "square"), ([[0, np.nan], [1, 0]], "NaN"), ([[0, np.inf], [1, 0]], r"\+inf")],
)
def test_bad_similarities(S: Any, message: str) -> None:
    with pytest.raises(ValueError, match=message):
        AffinityPropagation.from_similarity(S)


def test_a_misspelt_option_is_not_ignored() -> None:
    options: dict[str, Any] = {"max_iter": 5}
    with pytest.raises(TypeError, match="max_iter"):
        AffinityPropagation([1, 2], **options)


def test_too_many_points_are_refused_before_allocating() -> None:
    tracemalloc.start()
    with pytest.raises(ValueError, match="10,001 points"):
        AffinityPropagation(np.zeros((10_001, 2)))
    with pytest.raises(ValueError, match="10,001 points"):
        AffinityPropagation.from_similarity(np.broadcast_to(0.0, (10_001, 10_001)))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10**7


def test_bad_moves(line: AffinityPropagation) -> None:
    with pytest.raises(ValueError, match="iteration"):
        line.seek(-1)
    with pytest.raises(ValueError, match="step"):
        line.explain()
    with pytest.raises(ValueError, match="one name"):
        line.step().explain(["only one"])
    with pytest.raises(ValueError, match="no point"):
        line.explain().decision("Z")


@pytest.mark.parametrize(
    "metric", ["sqeuclidean", "euclidean", "manhattan", "cosine", "correlation"]
)
@pytest.mark.parametrize("shape", [(9, 4), (150, 100)])
def test_similarities_are_negative_distances(metric: Metric, shape: tuple[int, int]) -> None:
    X = np.random.default_rng(0).normal(size=shape)
    name: Any = "cityblock" if metric == "manhattan" else metric
    np.testing.assert_allclose(similarities(X, metric), -cdist(X, X, name), atol=1e-10)


def test_great_circles_are_the_haversine_distances_in_kilometres():
    places = np.random.default_rng(0).uniform((-90, -180), (90, 180), (40, 2))
    expected = -6371 * haversine_distances(np.radians(places))
    np.testing.assert_allclose(similarities(places, "great-circle"), expected)
    with pytest.raises(ValueError, match="latitude between"):
        similarities(places[:, ::-1], "great-circle")


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.text("ab é😀", max_size=9), min_size=1, max_size=6))
def test_edit_distances_follow_their_recurrence(words):
    @cache
    def distance(a, b):
        if not a or not b:
            return len(a + b)
        replaced = distance(a[1:], b[1:]) + (a[0] != b[0])
        return min(distance(a[1:], b) + 1, distance(a, b[1:]) + 1, replaced)

    assert edit_distances(words).tolist() == [[distance(a, b) for b in words] for a in words]


@pytest.mark.parametrize("sparse", [csr_array, csr_matrix])
def test_sparse_points_work_and_sparse_similarities_say_what_to_do(sparse):
    X = np.array([[0, 1.0], [0, 2], [7, 0], [9, 0]])
    assert similarities(sparse(X)).tolist() == similarities(X).tolist()
    with pytest.raises(ValueError, match="TruncatedSVD"):
        similarities(sparse((1000, 10**6)))
    with pytest.raises(ValueError, match=r"S\.toarray\(\)"):
        AffinityPropagation.from_similarity(sparse(X @ X.T))


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "cosine"])
def test_distances_passed_as_similarities_get_a_warning(metric):
    X = np.random.default_rng(0).normal(size=(90, 3))
    distances = cdist(X, X, metric)
    with pytest.warns(UserWarning, match="negate") as caught:
        AffinityPropagation.from_similarity(distances)
    assert [warning.filename for warning in caught] == [__file__]
    kernel = np.exp(-5 * distances)
    with warnings.catch_warnings(action="error"):
        for S in (-distances, kernel, kernel - np.eye(90)):
            AffinityPropagation.from_similarity(S).step().twin()


@pytest.mark.parametrize("platform", ["linux", "emscripten"])
@pytest.mark.parametrize("spread", [1, 1e-3, 1e-9])
@pytest.mark.parametrize("offset", [0, 1e8])
def test_large_wide_data_lose_no_digits_and_their_copies_stay_copies(
    offset, spread, platform, monkeypatch
):
    monkeypatch.setattr("sys.platform", platform)
    random = np.random.default_rng(0)
    X = random.normal(size=(7, 50))[np.arange(301) % 7] + spread * random.normal(size=(301, 50))
    X[[150, 300]] = X[2]
    S = similarities(X + offset)
    np.testing.assert_allclose(S, -cdist(X + offset, X + offset, "sqeuclidean"), rtol=1e-12)
    assert np.array_equal(S, S.T)
    assert np.array_equal(S[[150, 300]], S[[2, 2]])


def test_large_wide_whole_numbers_tie_exactly():
    X = np.random.default_rng(0).integers(0, 256, size=(300, 784))
    assert np.array_equal(similarities(X), -cdist(X, X, "sqeuclidean"))

"""What is found out about a large matrix a few rows at a time equals what NumPy finds at once."""

from dataclasses import astuple

import numpy as np
import pytest

from aplab.engine import (
    AffinityPropagation,
    PreferenceScale,
    SimilarityMatrix,
    arrays,
    similarities,
)
from aplab.engine.arrays import Floats
from aplab.engine.sizes import links


def large(kind: str) -> Floats:
    random = np.random.default_rng(0)
    S = similarities(random.normal(size=(301, 2)))
    if kind == "ties":
        S = S.round(-1)
    elif kind == "asymmetric":
        S += random.normal(5, 3, S.shape)
    elif kind in ("sparse", "all but empty"):
        S[random.random(S.shape) < (0.9 if kind == "sparse" else 0.9999)] = -np.inf
    return S


@pytest.mark.parametrize("kind", ["plain", "ties", "asymmetric", "sparse", "all but empty"])
def test_the_median_and_the_scale_are_exact(kind: str, monkeypatch: pytest.MonkeyPatch) -> None:
    S = large(kind)
    matrix, scale = SimilarityMatrix.of(S), PreferenceScale.of(S)
    assert matrix.median == scale.median == np.median(links(S))
    assert matrix.extremes == (links(S).min(), links(S).max())
    monkeypatch.setattr(arrays, "BAND_CELLS", S.size)
    assert astuple(PreferenceScale.of(S)) == pytest.approx(astuple(scale))


def test_a_misleading_sample_does_not_move_the_median() -> None:
    S = np.random.default_rng(0).uniform(-2, -1, (300, 300))
    sparse = np.where(np.random.default_rng(1).random(S.shape) < 0.004, S, -np.inf)
    np.fill_diagonal(sparse, 0)  # much of what a sample finds, and no link
    assert SimilarityMatrix.of(sparse).median == np.median(links(sparse))


def test_a_matrix_is_copied_unless_it_is_handed_over() -> None:
    S = similarities([0, 1, 3])
    assert not np.shares_memory(SimilarityMatrix.of(S).S, S)
    assert np.shares_memory(SimilarityMatrix.of(S, copy=False).S, S)
    np.fill_diagonal(S, 7)
    assert not SimilarityMatrix.of(S, copy=False).S.diagonal().any()
    assert (S.diagonal() == 7).all()


def test_runs_that_share_a_matrix_do_not_disturb_each_other() -> None:
    S = large("plain")
    matrix = SimilarityMatrix.of(S)
    runs = [AffinityPropagation.from_similarity(matrix, p).seek(15) for p in (-3, -40)]
    for ap, preference in zip(runs, (-3, -40), strict=True):
        alone = AffinityPropagation.from_similarity(S, preference).seek(20)
        assert np.array_equal(ap.seek(20).A, alone.A)

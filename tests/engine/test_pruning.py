"""The pruned kernel is the plain one, only quicker."""

import tracemalloc
from collections.abc import Callable, Iterator
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aplab.engine import (
    AffinityPropagation,
    PreferenceScale,
    SimilarityMatrix,
    arrays,
    kernel,
    pruning,
    similarities,
    sweep,
)
from aplab.engine.arrays import Floats
from aplab.engine.plain import Plain

Blobs = Callable[[int, int], Floats]
Case = tuple[Floats, Floats, float]

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
repeatable = settings(derandomize=True, database=None, deadline=None, max_examples=120)


@pytest.fixture(autouse=True, scope="module")
def prune_however_crowded() -> Iterator[None]:
    with patch.object(pruning, "CROWDED", 1.0):
        yield


def run_with(is_pruned: bool, *arguments: object, **options: object) -> AffinityPropagation:
    with patch.object(kernel, "PRUNED_POINTS", 0 if is_pruned else np.inf):
        return AffinityPropagation.from_similarity(*arguments, **options)


@st.composite
def cases(draw: st.DrawFn) -> Case:
    """With ties, missing links, asymmetry, forced points, positive preferences and no damping."""
    random = np.random.default_rng(draw(st.integers(0, 10**6)))
    n = random.choice([1, 2, 3, 9, 17, 30, 45, 60])
    S = similarities(random.normal(0, 2, (n, random.choice([1, 2, 9]))))
    S += random.normal(0, random.choice([0, 0, 3]), (n, n)) + random.choice([0, 0, 40])
    S = S.round(random.choice([-1, 0, 12, 12]))
    S[random.random((n, n)) < random.choice([0, 0, 0.3, 0.9])] = -np.inf
    preferences = np.full(n, random.choice([-900, -60, -15, -3, 0, 4]), float)
    forced = random.random(n) < random.choice([0, 0.2])
    preferences[forced] = random.choice([-5000, 60], forced.sum())
    return S, preferences, draw(st.sampled_from([0.0, 0.3, 0.5, 0.7, 0.9]))


def assert_close(ours: Floats, theirs: Floats, scale: float) -> None:
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-9 * scale)


@repeatable
@given(cases(), st.sampled_from([40, arrays.BAND_CELLS]))
def test_every_iteration_equals_the_plain_one(case: Case, band_cells: int) -> None:
    """Both start each iteration level, since a chaotic run would blow up mere rounding."""
    with patch.object(arrays, "BAND_CELLS", band_cells):
        ap = run_with(True, *case)
        ours, scale, points = ap.snapshot().messages, ap.problem.scale, np.arange(len(ap.S))
        for _ in range(30):
            plain = Plain(ap.S, ap.damping, True, ours.r[:], ours.a[:]).send_responsibilities()
            ours = ours.send_responsibilities()
            assert_close([ours.r[:], ours.a[:]], [plain.R, plain.A], scale)
            ours, plain = ours.send_availabilities(), plain.send_availabilities()
            assert_close([ours.r[:], ours.a[:]], [plain.R, plain.A], scale)
            assert_close(ours.change, plain.change, scale)
            totals = plain.A + plain.R
            assert_close(totals[points, ours.choices()], totals.max(axis=1), scale)


@settings(repeatable, max_examples=60)
@given(cases())
def test_separate_runs_stay_together(case: Case) -> None:
    pruned, plain = run_with(True, *case), run_with(False, *case)
    scale = max(plain.problem.scale, np.abs(case[1]).max())
    for _ in range(25):
        pruned.step(), plain.step()
        assert_close([pruned.R, pruned.A], [plain.R, plain.A], scale)
        assert_close(pruned.max_change, plain.max_change, scale)
        totals = plain.A + plain.R
        is_clear = (totals > totals.max(axis=1, keepdims=True) - 1e-9 * scale).sum(axis=1) == 1
        assert np.array_equal(pruned.choices[is_clear], plain.choices[is_clear])


@pytest.mark.parametrize(("preference", "damping"), [(None, 0.7), (-900, 0.9), (-0.5, 0.5)])
def test_whole_runs_end_alike(blobs: Blobs, preference: float | None, damping: float) -> None:
    S = similarities(blobs(250, 3))
    pruned, plain = (run_with(choice, S, preference, damping).run() for choice in (True, False))
    assert pruned.converged
    assert pruned.iteration == plain.iteration
    for ours, theirs in zip(pruned.history.records, plain.history.records, strict=True):
        assert np.array_equal(ours.choices, theirs.choices)
    assert_close([pruned.R, pruned.A], [plain.R, plain.A], plain.problem.scale)
    (outcome,) = sweep(S, pruned.problem.preferences[0], damping)
    assert (outcome.iterations, outcome.exemplars) == (pruned.iteration, tuple(pruned.exemplars))


@pytest.mark.parametrize("is_pruned", [True, False])
@pytest.mark.parametrize("iteration", [0, 1, 12])
def test_parts_equal_the_whole_matrices(blobs: Blobs, is_pruned: bool, iteration: int) -> None:
    S = similarities(blobs(40, 0))
    S[S < -60] = -np.inf
    now = run_with(is_pruned, S).seek(iteration).snapshot()
    i, k = np.array([5, 0, 39, 5]), np.array([5, 7, 39, 30])
    keys = [(3, 9), (-1, -1), (i, k), 7, i, i[:0], np.s_[:, 8], np.s_[2:9, ::5], np.ix_(i, k)]
    for part, whole in (now.s, now.S), (now.r, now.R), (now.a, now.A):
        for key in keys:
            np.testing.assert_array_equal(part[key], whole[key], strict=True)
        assert np.array_equal(part.diagonal(), whole.diagonal())
        with pytest.raises(IndexError):
            part[0, 40]
    assert np.array_equal(now.votes, ((now.R > 0) & ~np.eye(40, dtype=bool)).sum(axis=0))


@pytest.mark.parametrize("reach", [60, np.inf])
def test_a_crowded_run_carries_on_with_whole_matrices(blobs: Blobs, reach: float) -> None:
    S = similarities(blobs(60, 0))
    S[-reach > S] = -np.inf
    with patch.object(pruning, "CROWDED", 0.3):
        ours, plain = (run_with(choice, S, -3000, 0.9) for choice in (True, False))
        kernels = {type(snapshot.messages) for snapshot in [ours.snapshot(), *ours]}
        end = ours.snapshot()
        assert np.array_equal(ours.reset().run().A, end.A)
    assert kernels == {pruning.Pruned, Plain}
    assert (end.iteration, end.labels.tolist()) == (plain.run().iteration, plain.labels.tolist())
    assert_close([end.R, end.A], [plain.R, plain.A], 3000)


def test_equal_offers_are_not_activated_one_after_another() -> None:
    pruned, plain = (run_with(choice, np.zeros((300, 300))).step() for choice in (True, False))
    assert pruned.snapshot().messages.nbytes < plain.snapshot().messages.nbytes / 10
    assert np.array_equal(pruned.choices, plain.choices)


def test_another_run_on_a_shared_matrix_makes_no_second_one() -> None:
    matrix = SimilarityMatrix.of_points(np.random.default_rng(0).normal(size=(1500, 20)))
    tracemalloc.start()
    preference = PreferenceScale.of(matrix).median
    ap = AffinityPropagation.from_similarity(matrix, preference).seek(20)
    why = ap.explain()
    text = f"{ap} {why.responsibility(0, 1)} {why.availability(0, 1)} {why.decision(0)}"
    shown = ap.snapshot().votes, ap.refined(), ap._repr_html_(), text
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert shown[0].any()
    assert ap.problem.matrix is matrix
    assert peak < matrix.S.nbytes / 2

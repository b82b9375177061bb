"""What must hold on any input, checked against the formulas written as plain loops."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from aplab.engine import AffinityPropagation, PreferenceScale, Problem, optimum, sweep
from aplab.engine.arrays import Floats
from aplab.engine.decision import NOBODY, from_exemplars

repeatable = settings(derandomize=True, database=None, deadline=None, max_examples=40)
dampings = st.sampled_from([0.0, 0.3, 0.5, 0.7, 0.9])
preferences = st.floats(-60, 10).map(lambda value: round(value, 2))


@st.composite
def matrices(draw: st.DrawFn) -> Floats:
    """Small and asymmetric, some with ties and some with missing links."""
    n, random = draw(st.integers(1, 7)), np.random.default_rng(draw(st.integers(0, 10_000)))
    S = random.uniform(-20, 3, (n, n)).round(draw(st.sampled_from([-1, 0, 12])))
    S[random.random((n, n)) < draw(st.sampled_from([0, 0, 0.3, 0.8]))] = -np.inf
    return S


def literal_iteration(S: Floats, R: Floats, A: Floats, damping: float) -> tuple[Floats, Floats]:
    def damped(old: float, new: float) -> float:
        return new if np.isinf(new) else damping * old + (1 - damping) * new

    R, A, points = R.copy(), A.copy(), range(len(S))
    for i, k in product(points, points):
        rival = max((A[i, j] + S[i, j] for j in points if j != k), default=-np.inf)
        R[i, k] = damped(R[i, k], S[i, k] - rival)
    for i, k in product(points, points):
        votes = sum(max(0, R[j, k]) for j in points if j not in (i, k))
        A[i, k] = damped(A[i, k], votes if i == k else min(0, R[k, k] + votes))
    return R, A


@repeatable
@given(matrices(), preferences, dampings)
def test_messages_equal_the_literal_formulas(S: Floats, preference: float, damping: float) -> None:
    ap = AffinityPropagation.from_similarity(S, preference, damping)
    R = A = np.zeros(S.shape)
    for _ in range(20):
        before = np.stack([R, A])
        R, A = literal_iteration(ap.S, R, A, damping)
        ap.step()
        np.testing.assert_allclose(np.stack([ap.R, ap.A]), [R, A], rtol=0, atol=1e-9)
        finite = np.isfinite([R, A])
        change = np.abs(np.stack([R, A])[finite] - before[finite]).max()
        assert ap.max_change == pytest.approx(change, abs=1e-9)
        chosen = (A + R)[np.arange(len(S)), ap.choices]
        assert (chosen >= (A + R).max(axis=1) - ap.problem.near_tie - 1e-9).all()


def test_a_whole_run_equals_the_literal_formulas() -> None:
    ap = AffinityPropagation(np.random.default_rng(0).normal(size=(14, 3)), np.linspace(-9, -2, 14))
    R = A = np.zeros((14, 14))
    for snapshot in ap:
        R, A = literal_iteration(ap.S, R, A, ap.damping)
        np.testing.assert_allclose(np.stack([snapshot.R, snapshot.A]), [R, A], rtol=0, atol=1e-9)
    assert ap.converged


@repeatable
@given(matrices(), preferences, dampings, st.integers(1, 12))
def test_explanations_reproduce_the_messages(
    S: Floats, preference: float, damping: float, iteration: int
) -> None:
    ap = AffinityPropagation.from_similarity(S, preference, damping).seek(iteration)
    why = ap.explain()
    for i, k in product(range(len(S)), repeat=2):
        for message, stored in (why.responsibility(i, k), ap.R), (why.availability(i, k), ap.A):
            assert message.value == stored[i, k]
            assert message.damped == pytest.approx(stored[i, k], abs=1e-9)
            assert "nan" not in repr(message)
    for i in range(len(S)):
        decision = why.decision(i)
        assert decision.winner == ap.choices[i] or decision.tied_with is not None
        assert "nan" not in repr(decision)


@repeatable
@given(matrices(), preferences, dampings, st.integers(0, 30))
def test_labels_are_exemplars_within_reach(
    S: Floats, preference: float, damping: float, iteration: int
) -> None:
    ap = AffinityPropagation.from_similarity(S, preference, damping).seek(iteration)
    for i, label in enumerate(ap.labels):
        if label == NOBODY:
            assert np.isinf(ap.S[i, ap.exemplars]).all()
        else:
            assert label in ap.exemplars
            assert np.isfinite(ap.S[i, label])
    assert ap.refined().net_similarity >= ap.net_similarity - 1e-3


@repeatable
@given(matrices(), st.lists(st.tuples(preferences, dampings), min_size=1, max_size=4))
def test_sweeps_equal_single_runs(S: Floats, pairs: list[tuple[float, float]]) -> None:
    outcomes = sweep(S, [p for p, _ in pairs], [d for _, d in pairs], max_iterations=120)
    for outcome, pair in zip(outcomes, pairs, strict=True):
        ap = AffinityPropagation.from_similarity(S, *pair, max_iterations=120).run()
        assert outcome.exemplars == tuple(ap.exemplars)
        assert (outcome.iterations, outcome.status) == (ap.iteration, ap.status)
        assert outcome.oscillating == ap.history.oscillates(ap.iteration)
        assert outcome.net_similarity == ap.net_similarity


@repeatable
@given(matrices(), preferences, st.sampled_from([1e-12, 1.0, 1e12]))
def test_the_optimum_equals_trying_every_set(S: Floats, preference: float, unit: float) -> None:
    problem, points = Problem.of(S * unit, preference * unit), range(len(S))
    sets = (chosen for size in points for chosen in combinations(points, size + 1))
    best = max(from_exemplars(problem, chosen).net_similarity for chosen in sets)
    found = optimum(problem)
    assert found.proved
    assert found.net_similarity / unit == pytest.approx(best / unit, abs=1e-9)


@repeatable
@given(matrices(), st.sampled_from([0.0, 50.0, -1e6]))
def test_the_scale_runs_from_one_cluster_to_all(S: Floats, offset: float) -> None:
    S = S + offset
    scale = PreferenceScale.of(S)
    values = [scale.at(fraction) for fraction in np.linspace(0, 1, 30)]
    assert values == sorted(values)
    assert (values[0], values[-1]) == (scale.low, scale.high)
    assert scale.low < scale.minimum <= scale.median < scale.high
    assert scale.fraction(scale.at(0.4)) == pytest.approx(0.4, abs=0.01)
    assert len(optimum(Problem.of(S, scale.high)).exemplars) == len(S)
    if np.isfinite(S).all():
        assert len(optimum(Problem.of(S, scale.low)).exemplars) == 1

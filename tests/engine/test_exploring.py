"""Sweeps, the scale of preferences, the search for K, the optimum and k-medoids."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np
import pytest

from aplab.engine import (
    OPTIMUM_POINTS,
    AffinityPropagation,
    PreferenceScale,
    Problem,
    find_preference,
    optimum,
    restarts,
    searching,
    similarities,
    sweep,
    sweeping,
)
from aplab.engine.arrays import Floats
from aplab.engine.decision import refine

Blobs = Callable[[int, int], Floats]

JUMP = similarities([(7, 6), (0, 9), (7, 2), (8, 5), (4, 5), (0, 2)])
SWEEP_MODULE = import_module("aplab.engine.sweep")  # the function of that name hides it


@pytest.mark.parametrize(
    ("count", "options"),
    [
        (25, {"max_iterations": 250}),
        (25, {"naive_stop": True}),
        (25, {"stable_for": 5, "tolerance": None, "tie_break": False, "max_iterations": 60}),
        (90, {"max_iterations": 90}),
    ],
)
def test_a_map_equals_its_single_runs(blobs: Blobs, count: int, options: dict[str, Any]) -> None:
    S = similarities(blobs(count, 0))
    fixed = np.full(count, np.nan)
    fixed[3] = -2
    preferences = np.array(PreferenceScale.of(S).spread(6))
    outcomes = sweep(S, preferences[:, None], [0, 0.5, 0.8], fixed=fixed, **options)
    assert [o.preference for o in outcomes] == np.repeat(preferences, 3).tolist()
    for o in outcomes:
        own = np.where(np.isnan(fixed), o.preference, fixed)
        ap = AffinityPropagation.from_similarity(S, own, o.damping, **options).run()
        assert (o.exemplars, o.iterations, o.status) == (
            tuple(ap.exemplars),
            ap.iteration,
            ap.status,
        )
        assert o.net_similarity == ap.net_similarity
        assert o.oscillating == ap.history.oscillates(ap.iteration)


def test_sweeps_settle_dead_heats_like_single_runs() -> None:
    S = similarities([(0, 0), (1, 0), (0, 1), (1, 1)])
    for o in sweep(S, [-1.5, -2.5, -3, -9], 0.5):
        ap = AffinityPropagation.from_similarity(S, o.preference, 0.5).run()
        assert (o.exemplars, o.iterations) == (tuple(ap.exemplars), ap.iteration)


def test_sweeping_reports_each_run_once(blobs: Blobs, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(SWEEP_MODULE, "BREATH", -1)
    S = similarities(blobs(460, 0))  # enough to be pruned
    progress = list(sweeping(S, [(-50, 0.8), (-9, 0.8)], max_iterations=25))
    assert len(progress) == 50
    finished = [pair for pairs in progress for pair in pairs]
    assert [index for index, _ in finished] == [0, 1]
    ap = AffinityPropagation.from_similarity(S, -9, 0.8).seek(25)
    assert finished[1][1].exemplars == tuple(ap.exemplars)
    assert sweep(S, []) == []


@pytest.mark.parametrize(
    "points", [[1], [1, 3], [2, 2, 2], [0, 0, 0, 5, 5], [0, 1e-7, 1, 1e6], [1e-60, 3e-60, 7e-60]]
)
def test_the_scale_of_awkward_points(points: list[float]) -> None:
    S = similarities(points)
    scale = PreferenceScale.of(S)
    low, high = sweep(S, [scale.low, scale.high], 0.9)
    assert (len(low.exemplars), len(high.exemplars)) == (1, len(points))
    assert (scale.fraction(-np.inf), scale.fraction(np.inf)) == (0, 1)
    assert scale.spread(2) == [scale.at(0.25), scale.at(0.75)]


@pytest.mark.parametrize("clusters", [1, 2, 3, 7, 24])
def test_a_found_preference_gives_that_many_clusters(blobs: Blobs, clusters: int) -> None:
    S = similarities(blobs(24, 0))
    found = find_preference(S, clusters).found
    assert found is not None
    ap = AffinityPropagation.from_similarity(S, found.preference).run()
    assert ap.converged
    assert len(ap.exemplars) == clusters
    assert found.preference == float(f"{found.preference:.4g}")


def test_two_clusters_are_skipped_at_the_jump() -> None:
    assert [len(optimum(Problem.of(JUMP, p)).exemplars) for p in (-36.51, -36.49)] == [1, 3]
    *_, search = searching(JUMP, 2)
    assert search.found is None
    assert search.fewer is not None
    assert search.more is not None
    assert (len(search.fewer.exemplars), len(search.more.exemplars)) == (1, 3)
    assert search.fewer.preference == pytest.approx(-36.5, abs=1.5)
    assert 0 < search.more.preference - search.fewer.preference < 0.5


def test_a_search_respects_fixed_preferences() -> None:
    search = find_preference(JUMP, 1, fixed=[0, 0, np.nan, np.nan, np.nan, np.nan])
    assert (search.found, search.fewer) == (None, None)
    assert search.more is not None
    assert search.more.exemplars == (0, 1)


def test_the_optimum_sees_small_differences_beside_a_huge_price(blobs: Blobs) -> None:
    S = similarities(blobs(20, 0))
    assert optimum(Problem.of(S, -1e11)).exemplars.tolist() == [S.sum(axis=0).argmax()]


def test_an_interrupted_optimum_is_not_called_proved() -> None:
    found = optimum(Problem.of(-np.random.default_rng(0).random((90, 90)), -2), time_limit=1e-6)
    assert not found.proved
    assert np.isfinite(found.net_similarity)


def test_restarts_are_seeded_fixed_points(blobs: Blobs) -> None:
    problem = Problem.of(similarities(blobs(30, 0)))
    best = optimum(problem)
    runs = list(restarts(problem, len(best.exemplars), 20, seed=1))
    again = restarts(problem, len(best.exemplars), 20, seed=1)
    assert [run.net_similarity for run in runs] == [run.net_similarity for run in again]
    assert len({run.net_similarity for run in runs}) > 1
    for run in runs:
        assert len(run.exemplars) == len(best.exemplars)
        assert np.array_equal(refine(problem, run.exemplars).exemplars, run.exemplars)
        assert run.net_similarity <= best.net_similarity + 1e-9


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: sweep(JUMP, [np.nan]), "finite"),
        (lambda: sweep(JUMP, [-1], 1.0), "damping"),
        (lambda: sweep(JUMP, [-1], fixed=[1, 2]), "one per point"),
        (lambda: find_preference(JUMP, 0), "at least 1"),
        (lambda: find_preference(JUMP, 7), "more clusters"),
        (lambda: list(restarts(Problem.of(JUMP), 7, 1)), "more clusters"),
        (lambda: optimum(Problem.of(similarities(range(OPTIMUM_POINTS + 1)))), "limited"),
    ],
)
def test_bad_requests(call: Callable[[], object], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        call()

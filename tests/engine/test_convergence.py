"""Hard inputs, ties, the stopping rule, and agreement with scikit-learn."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from sklearn.cluster import affinity_propagation  # type: ignore[import-untyped]

from aplab.engine import AffinityPropagation, Status, optimum, similarities
from aplab.engine.arrays import Floats

Blobs = Callable[[int, int], Floats]

HARD_INPUTS = json.loads(Path(__file__).with_name("hard_inputs.json").read_text())
SQUARE = np.array([(0, 0), (1, 0), (0, 1), (1, 1)])

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def statuses(ap: AffinityPropagation) -> list[Status]:
    return [snapshot.status for snapshot in ap]


@pytest.mark.parametrize("case", HARD_INPUTS, ids=lambda case: case["name"])
def test_hard_input(case: dict[str, Any]) -> None:
    if "points" in case:
        S = similarities(case["points"])
    else:
        S = np.nan_to_num(np.array(case["similarity"], float), nan=-np.inf)
    ap = AffinityPropagation.from_similarity(S, case["preference"], case["damping"]).run()
    best = pytest.approx(case["best_net_similarity"], abs=1e-3)
    assert optimum(ap.problem).net_similarity == best
    if case.get("may_not_converge") and ap.status is Status.DID_NOT_CONVERGE:
        return
    assert ap.converged
    assert ap.refined().net_similarity == best
    assert len(ap.refined().exemplars) == case.get("clusters", len(ap.exemplars))


@pytest.mark.parametrize("damping", [0.5, 0.7, 0.9])
@pytest.mark.parametrize("side", [1.0, 0.1, 37.0])
def test_a_dead_heat_goes_to_the_earliest_point(side: float, damping: float) -> None:
    ap = AffinityPropagation(SQUARE * side, -3 * side**2, damping).run()
    assert ap.converged
    assert ap.exemplars.tolist() == [0]


def test_the_earlier_of_a_pair_wins() -> None:
    assert AffinityPropagation([0, 1, 10, 11], -20).run().exemplars.tolist() == [0, 2]


@pytest.mark.parametrize("penalty", [1e6, 1e9])
def test_the_tie_break_never_outweighs_a_real_difference(penalty: float) -> None:
    S = similarities([0, 2.1, 1, 50, 52.1, 51, 100, 102.1, 101])
    S[S < -100] = -penalty  # most links, so the default preference is the penalty too
    ap = AffinityPropagation.from_similarity(S).run()
    assert ap.converged
    assert ap.exemplars.tolist() == [2, 5, 8]


def test_a_very_low_preference_picks_the_best_single_exemplar(blobs: Blobs) -> None:
    S = similarities(blobs(20, 0))
    ap = AffinityPropagation.from_similarity(S, -1e9, 0.9).run()
    assert ap.exemplars.tolist() == [S.sum(axis=0).argmax()]


@pytest.mark.parametrize(("factor", "offset"), [(1e-100, 0), (1e100, 0), (1, 1e6), (1, -1e6)])
def test_units_do_not_matter(blobs: Blobs, factor: float, offset: float) -> None:
    S = similarities(blobs(20, 2))
    plain = AffinityPropagation.from_similarity(S).run()
    other = AffinityPropagation.from_similarity(S * factor + offset).run()
    assert other.converged
    assert np.array_equal(other.exemplars, plain.exemplars)


@pytest.mark.parametrize("damping", [0.5, 0.7, 0.9, 0.95])
def test_converged_exemplars_stay(blobs: Blobs, damping: float) -> None:
    for seed in range(4):
        ap = AffinityPropagation(blobs(24, seed), damping=damping)
        assert Status.OSCILLATING not in statuses(ap)
        assert ap.converged
        assert ap.seek(ap.iteration + 500).history.records[-1].unchanged_for > 500


def test_a_run_that_has_swung_is_not_called_oscillating_while_it_settles() -> None:
    points = np.random.default_rng(0).random((400, 2))
    ap = AffinityPropagation(points, preference=-5, damping=0.7)
    shown = statuses(ap)
    swings = np.diff([record.is_exemplar for record in ap.history.records], axis=0).sum(axis=0)
    assert swings.max() >= 5
    assert shown[-3:] == [Status.RUNNING, Status.RUNNING, Status.CONVERGED]


@pytest.mark.parametrize(("preference", "damping"), [(None, 0.0), (-20_000, 0.5)])
def test_oscillation_is_named(blobs: Blobs, preference: float | None, damping: float) -> None:
    ap = AffinityPropagation(blobs(30, 0), preference, damping, max_iterations=200)
    assert set(statuses(ap)[50:-1]) == {Status.OSCILLATING}
    assert ap.status is Status.DID_NOT_CONVERGE
    assert ap.history.oscillates(200)


def test_either_test_can_be_switched_off(blobs: Blobs) -> None:
    X = blobs(20, 0)
    both = AffinityPropagation(X).run()
    exemplars_only = AffinityPropagation(X, stable_for=5, tolerance=None).run()
    assert exemplars_only.history.records[-1].unchanged_for == 5
    assert AffinityPropagation(X, stable_for=None).run().iteration <= both.iteration
    neither = AffinityPropagation(X, stable_for=None, tolerance=None, max_iterations=150).run()
    assert (neither.iteration, neither.status) == (150, Status.DID_NOT_CONVERGE)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("damping", [0.5, 0.7, 0.9, 0.95])
@pytest.mark.parametrize("preference", [-0.001, -8.0, -40.0, -2000.0])
def test_naive_stop_is_scikit_learns_rule(blobs: Blobs, preference: float, damping: float) -> None:
    for seed in range(3):
        S = similarities(blobs(30, seed))
        S += np.random.default_rng(seed).normal(0, 0.01, S.shape)  # or every pair is a tie
        *_, iterations = affinity_propagation(
            S, preference=preference, damping=damping, return_n_iter=True, random_state=0
        )
        ap = AffinityPropagation.from_similarity(
            S, preference, damping, naive_stop=True, tie_break=False
        )
        assert ap.run().iteration == iterations


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("seed", range(10))
def test_refined_agrees_with_scikit_learn(blobs: Blobs, seed: int) -> None:
    S = similarities(blobs(45, seed))
    ap = AffinityPropagation.from_similarity(S, -30).run()
    exemplars, labels = affinity_propagation(
        S, preference=-30, damping=0.7, max_iter=ap.iteration, convergence_iter=999, random_state=0
    )
    assert np.array_equal(ap.refined().exemplars, exemplars)
    assert np.array_equal(ap.refined().labels, exemplars[labels])

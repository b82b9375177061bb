"""Converged means that nobody is left out, and that the exemplars are not about to change."""

from itertools import product

import numpy as np
import pytest

from aplab.engine import AffinityPropagation, similarities, sweep
from aplab.engine.arrays import Floats

RING = np.where([[0, 1, 1, 0], [1, 0, 0, 1], [1, 0, 0, 1], [0, 1, 1, 0]], -1.0, -np.inf)


def polygon(corners: int) -> Floats:
    angles = np.arange(corners) * 2 * np.pi / corners
    return np.column_stack([np.cos(angles), np.sin(angles)])


def grid(*sides: int) -> Floats:
    return np.array(list(product(*map(range, sides))), float)


def unweighted_graph(seed: int) -> Floats:
    random = np.random.default_rng(seed)
    count = random.integers(4, 10)
    linked = np.triu(random.random((count, count)) < 0.4, 1)
    return np.where(linked | linked.T, -1.0, -np.inf)


@pytest.mark.parametrize("damping", [0.5, 0.7, 0.9])
def test_a_ring_of_four_links_ends_at_its_optimum(damping: float) -> None:
    ap = AffinityPropagation.from_similarity(RING, damping=damping).run()
    assert (ap.converged, ap.unassigned.tolist(), ap.net_similarity) == (True, [], -4)


def test_unweighted_graphs_converge_with_everyone_assigned() -> None:
    outcomes = [o for seed in range(60) for o in sweep(unweighted_graph(seed), [-1, -3])]
    scores = [outcome.net_similarity for outcome in outcomes if outcome.converged]
    assert np.isfinite(scores).all()
    assert len(scores) > 0.85 * len(outcomes)  # the rest oscillate


@pytest.mark.parametrize(
    "options", [{"tie_break": False}, {"tolerance": None}, {"naive_stop": True}], ids=str
)
def test_no_stopping_rule_leaves_a_point_out(options: dict[str, bool]) -> None:
    for seed in range(25):
        S = unweighted_graph(seed)
        ap = AffinityPropagation.from_similarity(S, max_iterations=150, **options).run()
        assert not (ap.converged and ap.unassigned.size)


def test_unassigned_points_are_named() -> None:
    S = np.full((3, 3), -np.inf)
    S[0, 1] = S[1, 0] = -1  # C has no link, and so is an exemplar before A or B is
    ap = AffinityPropagation.from_similarity(S, -9).step()
    assert ap.unassigned.tolist() == ap.snapshot().unassigned.tolist() == [0, 1]
    assert "2 unassigned (A, B)" in repr(ap)
    assert all(text in ap._repr_html_() for text in ("unassigned", "A, B"))
    assert "unassigned" not in repr(ap.run()) + ap._repr_html_()


@pytest.mark.parametrize(
    ("points", "preference", "damping"),
    [
        (polygon(6), -7.28, 0.5),
        (polygon(6), -7.28, 0.7),
        (polygon(6), -7.28, 0.9),
        (polygon(4), -2.96, 0.5),
        (polygon(8), -9.7, 0.7),
        (polygon(8), -7.38, 0.9),
        (polygon(9), -10.4, 0.5),
        (polygon(12), -2.66, 0.9),
        (grid(2, 4), -3.18, 0.9),
        (grid(2, 2, 2), -6.14, 0.7),
    ],
)
def test_a_lull_is_not_convergence(points: Floats, preference: float, damping: float) -> None:
    ap = AffinityPropagation(points, preference, damping).run()
    later = ap.twin().seek(ap.iteration + 300)
    assert ap.converged == (later.history.records[-1].unchanged_for > 300)
    (outcome,) = sweep(similarities(points), preference, damping)
    assert (outcome.iterations, outcome.converged) == (ap.iteration, ap.converged)

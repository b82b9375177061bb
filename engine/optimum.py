"""The best possible exemplars, by integer programming: the yardstick for small problems."""

from dataclasses import dataclass

import numpy as np

from aplab.engine.arrays import Floats, Indices
from aplab.engine.decision import from_exemplars
from aplab.engine.problem import Problem
from aplab.engine.solver import Program, solver

OPTIMUM_POINTS = 150
COST_UNITS = 1e9  # what the greedy answer costs, so that the solver's tolerances are negligible


@dataclass(frozen=True, eq=False)
class Optimum:
    exemplars: Indices
    labels: Indices
    net_similarity: float
    proved: bool  # if not, time ran out and this is only the best found


def optimum(problem: Problem, *, time_limit: float = 10.0) -> Optimum:
    """The exemplars with the highest net similarity."""
    if len(problem) > OPTIMUM_POINTS:
        raise ValueError(
            f"The exact optimum is limited to {OPTIMUM_POINTS} points, not {len(problem):,}."
        )
    if not time_limit > 0:
        raise ValueError(f"time_limit must be a positive number of seconds, not {time_limit!r}.")
    S = problem.matrix.S.copy()
    np.fill_diagonal(S, problem.preferences)
    cost = S.max(axis=1, keepdims=True) - S  # every point pays for exactly one cell of its row

    greedy, bound = _greedy(cost)
    solved, proved = _solve(cost, bound, time_limit) if bound else (greedy, True)
    answers = (from_exemplars(problem, chosen) for chosen in (greedy, solved) if len(chosen))
    best = max(answers, key=lambda clustering: clustering.net_similarity)
    return Optimum(best.exemplars, best.labels, best.net_similarity, proved)


def _greedy(cost: Floats) -> tuple[Indices, float]:
    """Start with every point an exemplar, and drop one at a time for as long as that pays."""

    def total(exemplars: Indices) -> float:
        paid = cost[:, exemplars].min(axis=1, initial=np.inf)
        paid[exemplars] = cost[exemplars, exemplars]
        return float(paid.sum())

    exemplars = np.arange(len(cost))
    lowest = total(exemplars)
    for point in exemplars[::-1]:
        rest = exemplars[exemplars != point]
        if (without := total(rest)) <= lowest:
            exemplars, lowest = rest, without
    return exemplars, lowest


def _solve(cost: Floats, bound: float, time_limit: float) -> tuple[Indices, bool]:
    """One variable x(i,k) for each usable link: 1 if i joins k. x(k,k) makes k an exemplar."""
    # Nobody joins another at more than the cost of standing alone, or of a whole known answer.
    usable = (cost < cost.diagonal()[:, None]) & (cost <= bound)
    np.fill_diagonal(usable, True)
    i, k = np.nonzero(usable)
    own, joins = np.flatnonzero(i == k), np.flatnonzero(i != k)
    # First a row for each point, Σₖ x(i,k) = 1, then one for each link, x(i,k) − x(k,k) ≤ 0.
    rows = [len(cost), len(joins)]
    program = Program(
        cost=np.minimum(cost[i, k], 2 * bound) / bound * COST_UNITS,
        integrality=(i == k).astype(np.intp),
        values=np.append(np.ones(len(i)), np.tile([1.0, -1.0], len(joins))),
        columns=np.append(np.arange(len(i)), np.column_stack([joins, own[k[joins]]])),
        starts=np.cumsum([0, *usable.sum(axis=1), *[2] * len(joins)]),
        lower=np.repeat([1.0, -np.inf], rows),
        upper=np.repeat([1.0, 0.0], rows),
    )
    x, is_optimal, gap = solver.get()(program, time_limit)
    if x is None:
        return np.empty(0, np.intp), False
    return np.flatnonzero(x[own] > 0.5), is_optimal and gap < 1e-12  # zero, but for rounding

"""Settling the ties that the messages leave, so that nothing is decided by chance."""

import numpy as np

from aplab.engine.arrays import Flags, Floats, Indices
from aplab.engine.kernel import Kernel
from aplab.engine.problem import Problem


def doubt(problem: Problem) -> float:
    """`settle_ties` has nothing to do unless some verdict is nearer to zero than this."""
    return problem.near_tie if problem.has_missing_links else problem.tie_margin


def settle_ties(choices: Indices, verdict: Floats, problem: Problem, messages: Kernel) -> None:
    """Amend the choices in place. A verdict is a point's own total, a(k,k) + r(k,k)."""
    sizes = np.abs(verdict)
    smallest = sizes[sizes.argmin()]
    if smallest < problem.tie_margin:
        _settle_dead_heats(choices, np.flatnonzero(sizes < problem.tie_margin), problem, messages)
    if smallest < problem.near_tie and problem.has_missing_links:
        _stand_for_the_stranded(choices, sizes < problem.near_tie, problem, messages)


def _settle_dead_heats(
    choices: Indices, suspects: Indices, problem: Problem, messages: Kernel
) -> None:
    """Decide for the points whose own total a + r is level with another candidate's.

    The messages can come to rest undecided, as on the corners of a square, and then rounding
    would pick the exemplars. Instead such points take turns: each stands as an exemplar unless
    one that it would rather join is already there.
    """
    totals = messages.a[suspects] + messages.r[suspects]
    level = totals >= totals.max(axis=1, keepdims=True) - problem.tie_margin
    undecided = level[np.arange(len(suspects)), suspects] & (level.sum(axis=1) > 1)
    is_exemplar = choices == np.arange(len(choices))
    is_exemplar[suspects[undecided]] = False
    for i, candidates in zip(suspects[undecided], level[undecided], strict=True):
        row = problem.s[i]
        if (row[is_exemplar] > row[i]).any():
            candidates[i] = False
            standing = candidates & is_exemplar
            choices[i] = (standing if standing.any() else candidates).argmax()
        else:
            choices[i], is_exemplar[i] = i, True


def _stand_for_the_stranded(
    choices: Indices, is_close: Flags, problem: Problem, messages: Kernel
) -> None:
    """Losing a tie must not keep a point from serving one that can reach no other exemplar."""
    is_exemplar = choices == np.arange(len(choices))
    for k in np.flatnonzero(np.bincount(choices[is_close[choices] & ~is_exemplar[choices]])):
        reach = problem.matrix.S[choices == k][:, is_exemplar]
        if not np.isfinite(reach).any(axis=1).all():
            totals = messages.a[k] + messages.r[k]
            if totals.max() - totals[k] < problem.near_tie:
                choices[k], is_exemplar[k] = k, True

"""The equations of Affinity Propagation: whole matrices in, whole matrices out.

Row i is a point and column k a candidate exemplar. A leading axis, if there is one, holds
independent runs side by side.
"""

import numpy as np

from aplab.engine.arrays import Floats, Indices, best_two, diagonal, largest_size


def responsibilities(S: Floats, A: Floats) -> Floats:
    """r(i,k) = s(i,k) − max over k′≠k of [a(i,k′) + s(i,k′)]"""
    # Every candidate's rival is the best offer in the row, except the best's: the runner-up.
    winner, best, runner_up = best_two(A + S)
    R: Floats = S - best
    R.put(winner, S.take(winner) - runner_up)
    return R


def availabilities(R: Floats) -> Floats:
    """a(i,k) = min(0, r(k,k) + Σ over i′∉{i,k} of max(0, r(i′,k)))
    a(k,k) = Σ over i′≠k of max(0, r(i′,k))
    """
    votes = R.clip(0.0, np.inf, order="C")
    diagonal(votes)[...] = 0  # nobody votes for themselves
    support = votes.sum(axis=-2, keepdims=True)
    A: Floats = diagonal(R) + support - votes  # i's own vote does not count
    A.clip(-np.inf, 0.0, out=A)
    diagonal(A)[...] = support
    return A


def damped(
    old: Floats, new: Floats, damping: float | Floats, has_infinities: bool = False
) -> tuple[Floats, Floats]:
    """m ← λ·m + (1−λ)·new, which is m + (1−λ)·(new − m), in `new`; and the largest change."""
    if has_infinities:  # an infinite message stays infinite, and that is no change
        infinite = np.isinf(new)
        message, largest = damped(np.where(infinite, 0, old), np.where(infinite, 0, new), damping)
        return np.where(infinite, new, message), largest
    new -= old  # in place, since fresh memory costs more than the arithmetic
    new *= 1 - damping
    largest = largest_size(new)
    new += old
    return new, largest


def choices(R: Floats, A: Floats) -> Indices:
    """choice(i) = argmax over k of a(i,k) + r(i,k)"""
    chosen: Indices = (A + R).argmax(axis=-1)
    return chosen

"""Breaking ties so that the earlier point wins, and never by chance."""

import numpy as np

from aplab.engine.arrays import Floats, Indices


def tie_broken(preferences: Floats, nudge: float) -> Floats:
    """Make later points a hair more expensive, so that in a tie the earlier point wins."""
    count = len(preferences)
    return preferences - nudge * np.arange(1.0, count + 1) / count


def tie_margin(nudge: float, count: int) -> float:
    """Two totals closer than this are equal: it is far less than one point's share of the nudge."""
    return nudge / count / 10


def settle_dead_heats(
    choices: Indices, suspects: Indices, S: Floats, R: Floats, A: Floats, margin: float
) -> None:
    """Decide, in place, for the points whose own total a + r is level with another candidate's.

    The messages can come to rest undecided, as on the corners of a square, and then rounding
    would pick the exemplars. Instead such points take turns: each stands as an exemplar unless
    one that it would rather join is already there, and even then if a point that chose it
    has no other within reach.
    """
    totals = A[suspects] + R[suspects]
    level = totals >= totals.max(axis=1, keepdims=True) - margin
    undecided = level[np.arange(len(suspects)), suspects] & (level.sum(axis=1) > 1)
    is_exemplar = choices == np.arange(len(choices))
    is_exemplar[suspects[undecided]] = False
    for i, candidates in zip(suspects[undecided], level[undecided], strict=True):
        if (S[i, is_exemplar] > S[i, i]).any():
            candidates[i] = False
            standing = candidates & is_exemplar
            choices[i] = (standing if standing.any() else candidates).argmax()
        else:
            choices[i], is_exemplar[i] = i, True
    for k in suspects[undecided]:
        if not is_exemplar[k] and (followers := np.flatnonzero(choices == k)).size:
            has_another = np.isfinite(S[np.ix_(followers, is_exemplar)]).any(axis=1)
            if not has_another.all():
                choices[k], is_exemplar[k] = k, True

"""A run whose messages come from elsewhere. The engine only decides, and says when to stop."""

from collections.abc import Callable
from typing import Any

import numpy as np

from aplab.engine.arrays import Floats
from aplab.engine.history import History
from aplab.engine.plain import Plain
from aplab.engine.propagation import AffinityPropagation

MOST_ITERATIONS = 200

Source = Callable[[int], tuple[Floats, Floats]]  # R and A after that many iterations, from 1 on


class Replayed:
    """A kernel that looks its next messages up, and is otherwise the plain one."""

    def __init__(self, now: Plain, source: Source, iteration: int = 0) -> None:
        self._now, self._source, self._iteration = now, source, iteration

    def send_responsibilities(self) -> "Replayed":
        return self  # a step gives both kinds at once

    def send_availabilities(self) -> "Replayed":
        old, (R, A) = self._now, self._source(self._iteration + 1)
        change = max(np.abs(R - old.R).max(), np.abs(A - old.A).max())
        return Replayed(old._replace(R=R, A=A, change=change), self._source, self._iteration + 1)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._now, name)


def replay(S: Floats, damping: float, source: Source, limit: int) -> AffinityPropagation:
    """S has the preferences on its diagonal."""
    ap = AffinityPropagation.from_similarity(
        S, S.diagonal(), damping, tie_break=False, max_iterations=limit
    )
    start = Plain(S, damping, False, np.zeros_like(S), np.zeros_like(S))
    ap.history = History(ap.problem, ap.history.rule, Replayed(start, source))
    return ap.twin()

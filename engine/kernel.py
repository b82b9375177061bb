"""What a run needs from the arithmetic beneath it, and which of the two kernels does that."""

from typing import Protocol

import numpy as np

from aplab.engine.arrays import Floats, Indices
from aplab.engine.cells import Cells
from aplab.engine.plain import Plain
from aplab.engine.problem import Problem
from aplab.engine.pruning import Pruned

PRUNED_POINTS = 240  # from here on, pruning saves more than its bookkeeping costs


class Kernel(Protocol):
    """The messages at one moment. They never change, so keeping a moment takes no copy."""

    def send_responsibilities(self) -> "Kernel": ...

    def send_availabilities(self) -> "Kernel": ...

    def choices(self) -> Indices:
        """Each point's best candidate, before ties are settled."""

    def verdict(self) -> Floats:
        """Each point's a(k,k) + r(k,k)."""

    def votes(self) -> Indices:
        """For each candidate, how many other points send it a positive responsibility."""

    @property
    def r(self) -> Cells: ...

    @property
    def a(self) -> Cells: ...

    @property
    def change(self) -> float | Floats:
        """The largest change of any message in the latest iteration."""

    @property
    def nbytes(self) -> int: ...


def is_pruned(count: int) -> bool:
    return count >= PRUNED_POINTS


def first_messages(problem: Problem, damping: float) -> Kernel:
    """All zero, as at iteration 0."""
    if is_pruned(len(problem)):
        return Pruned.at_start(problem.matrix.neighbours, problem.s.diagonal(), damping)
    zeros = np.broadcast_to(0.0, problem.S.shape)
    return Plain(problem.S, damping, problem.has_infinite_messages, zeros, zeros)

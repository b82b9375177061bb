"""The plain kernel: R and A as whole matrices, updated by the equations as they are written."""

from typing import NamedTuple

import numpy as np

from aplab.engine import messages
from aplab.engine.arrays import Floats, Indices, frozen


class Plain(NamedTuple):
    """The messages of one run, or of a stack of runs, at one moment."""

    S: Floats
    damping: float | Floats
    has_infinities: bool
    R: Floats
    A: Floats
    change: float | Floats = 0.0

    def send_responsibilities(self) -> "Plain":
        new = messages.responsibilities(self.S, self.A)
        R, change = messages.damped(self.R, new, self.damping, self.has_infinities)
        return Plain(self.S, self.damping, self.has_infinities, R, self.A, change)

    def send_availabilities(self) -> "Plain":
        A, change = messages.damped(self.A, messages.availabilities(self.R), self.damping)
        change = np.maximum(self.change, change)
        return Plain(self.S, self.damping, self.has_infinities, self.R, A, change)

    def choices(self) -> Indices:
        return messages.choices(self.R, self.A)

    def verdict(self) -> Floats:
        verdict: Floats = self.A.diagonal(0, -2, -1) + self.R.diagonal(0, -2, -1)
        return verdict

    def votes(self) -> Indices:
        counts: Indices = np.count_nonzero(self.R > 0, axis=0) - (self.R.diagonal() > 0)
        return counts

    @property
    def r(self) -> Floats:
        return frozen(self.R)

    @property
    def a(self) -> Floats:
        return frozen(self.A)

    @property
    def nbytes(self) -> int:
        return self.R.nbytes + self.A.nbytes

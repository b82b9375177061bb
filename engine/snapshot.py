"""One moment of a run, which stays as it is whatever the run does next."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from aplab.engine.arrays import Floats, Indices, frozen
from aplab.engine.cells import Cells
from aplab.engine.convergence import Status
from aplab.engine.decision import Clustering, from_choices
from aplab.engine.kernel import Kernel
from aplab.engine.problem import Problem


@dataclass(frozen=True, eq=False)
class Snapshot:
    """`s`, `r` and `a` give just the cells asked for; `S`, `R` and `A` build whole matrices."""

    iteration: int
    status: Status
    max_change: float
    problem: Problem = field(repr=False)
    messages: Kernel = field(repr=False)
    choices: Indices = field(repr=False)

    @cached_property
    def clustering(self) -> Clustering:
        return from_choices(self.problem, self.choices)

    @property
    def s(self) -> Cells:
        return self.problem.s

    @cached_property
    def r(self) -> Cells:
        return self.messages.r

    @cached_property
    def a(self) -> Cells:
        return self.messages.a

    @property
    def S(self) -> Floats:
        return self.problem.S

    @cached_property
    def R(self) -> Floats:
        return frozen(self.r[:])

    @cached_property
    def A(self) -> Floats:
        return frozen(self.a[:])

    @cached_property
    def votes(self) -> Indices:
        """For each candidate, how many other points send it a positive responsibility."""
        return frozen(self.messages.votes())

    @cached_property
    def support_needed(self) -> Floats:
        """What a(k,k), the sum of k's votes, has to reach for k to give up its present choice."""
        chosen = np.arange(len(self.choices)), self.choices
        with np.errstate(invalid="ignore"):  # a point with no links has r(k,k) = ∞
            return frozen(self.a[chosen] + self.r[chosen] - self.r.diagonal())

    @cached_property
    def backing(self) -> Floats:
        """Votes received as a share of votes needed. It is 1 for the exemplars, and only them."""
        received, needed = self.a.diagonal(), self.support_needed
        share = np.divide(received, needed, out=np.zeros(len(needed)), where=needed > 0)
        share = np.minimum(np.maximum(share, 0), 0.999)  # a tie may go to another
        share[self.choices == np.arange(len(needed))] = 1
        return frozen(share)

    @property
    def exemplars(self) -> Indices:
        return self.clustering.exemplars

    @property
    def labels(self) -> Indices:
        return self.clustering.labels

    @property
    def unassigned(self) -> Indices:
        return self.clustering.unassigned

    @property
    def net_similarity(self) -> float:
        return self.clustering.net_similarity

    @property
    def converged(self) -> bool:
        return self.status is Status.CONVERGED

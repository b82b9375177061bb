"""One moment of a run, which stays as it is whatever the run does next."""

from dataclasses import dataclass, field
from functools import cached_property

from aplab.engine.arrays import Floats, Indices
from aplab.engine.convergence import Status
from aplab.engine.decision import Clustering, from_choices
from aplab.engine.problem import Problem


@dataclass(frozen=True, eq=False)
class Snapshot:
    iteration: int
    status: Status
    max_change: float
    problem: Problem = field(repr=False)
    R: Floats = field(repr=False)
    A: Floats = field(repr=False)
    choices: Indices = field(repr=False)

    @cached_property
    def clustering(self) -> Clustering:
        return from_choices(self.problem, self.choices)

    @property
    def S(self) -> Floats:
        return self.problem.S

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

"""A run at the moment that a card shows, ready to be asked for numbers."""

from dataclasses import dataclass, replace

from aplab.app.model.host import Host
from aplab.app.model.jobs import done_at_once
from aplab.app.model.optimum import finding_optimum
from aplab.app.model.prepared import prepare
from aplab.app.model.run import Run
from aplab.app.model.setup import Setup
from aplab.engine import Clustering, restarts
from aplab.engine.decision import from_exemplars
from aplab.engine.explain import Explainer

from .format import Iteration, Picks, Show
from .recipes import index_of

RESTARTS = 100


@dataclass(frozen=True)
class Probe:
    run: Run
    host: Host
    iteration: int
    picks: tuple[int, ...] = ()

    @classmethod
    def of(cls, setup: Setup, show: Show, host: Host) -> "Probe":
        run = Run(prepare(setup.dataset, setup.settings, host.cache), setup.settings)
        run.advance()
        if show.iteration != "end" and show.iteration > run.last:
            raise ValueError(f"The run ends at iteration {run.last}, before {show.iteration}.")
        probe = cls.at(run, host, show.iteration, ())
        return replace(probe, picks=probe.resolved(show.picks or ()))

    @classmethod
    def at(cls, run: Run, host: Host, iteration: Iteration, picks: tuple[int, ...]) -> "Probe":
        return cls(run, host, run.last if iteration == "end" else min(iteration, run.last), picks)

    def resolved(self, picks: Picks) -> tuple[int, ...]:
        if isinstance(picks, str):
            return tuple((self.best if picks == "best" else self.final).exemplars.tolist())
        return tuple(sorted({index_of(self.run.dataset, name) for name in picks}))

    @property
    def explainer(self) -> Explainer:
        if self.iteration == 0:
            raise ValueError("There are no messages at iteration 0. Show a later iteration.")
        return self.run.explainer(self.iteration)

    @property
    def now(self) -> Clustering:
        return self.run.clustering(self.iteration)

    @property
    def final(self) -> Clustering:
        return self.run.clustering(self.run.last)

    @property
    def picked(self) -> Clustering:
        return from_exemplars(self.run.problem, self.picks)

    @property
    def best(self) -> Clustering:
        job = done_at_once(finding_optimum(self.run, self.host))
        if job.error or not job.latest.proved:
            raise ValueError("The best answer could not be found in time. Use fewer points.")
        return from_exemplars(self.run.problem, job.latest.exemplars)

    @property
    def best_of_medoids(self) -> float:
        """The best net similarity among restarts of k-medoids with as many clusters."""
        tries = restarts(self.run.problem, len(self.final.exemplars), RESTARTS)
        return self.run.prepared.results.get_or_make(
            ("best of medoids", self.run.settings), lambda: max(t.net_similarity for t in tries)
        )

"""One phase of one iteration, as seen through a view: what every scene function starts from."""

from dataclasses import dataclass, replace
from functools import cached_property

from aplab.app.model.run import Run
from aplab.app.model.view import Phase, View
from aplab.engine import Clustering, Snapshot, Status
from aplab.engine.cells import Cells
from aplab.engine.decision import from_exemplars, refine
from aplab.engine.explain import Availability, Decision, Responsibility
from aplab.engine.notation import number

from .names import short_names
from .stage import Stage


@dataclass(frozen=True)
class Moment:
    run: Run
    view: View
    stage: Stage
    iteration: int
    phase: Phase

    @property
    def names(self) -> tuple[str, ...]:
        return short_names(self.run.dataset.names)

    @property
    def needs_previous(self) -> bool:
        """Does anything shown come from the iteration before?"""
        old_A = self.phase is Phase.RESPONSIBILITY and self.view.shows("matrices")
        return self.iteration > 0 and (old_A or self.view.selection is not None)

    @cached_property
    def now(self) -> Snapshot:
        return self.run.snapshot(self.iteration)

    @cached_property
    def a(self) -> Cells:
        """While responsibilities are being sent, the availabilities are still the old ones."""
        if self.phase is Phase.RESPONSIBILITY and self.iteration:
            return self.run.snapshot(self.iteration - 1).a
        return self.now.a

    @property
    def is_end(self) -> bool:
        return self.iteration == self.run.history.end

    @property
    def decided(self) -> int:
        return self.run.decided(self.iteration, self.phase, self.view)

    @cached_property
    def status(self) -> Status:
        return self.run.status(self.iteration, self.decided)

    @property
    def shows_picks(self) -> bool:
        return self.view.tool == "pick"

    @property
    def shows_refinement(self) -> bool:
        return self.view.refined and self.is_end and not self.shows_picks

    @cached_property
    def clustering(self) -> Clustering:
        """What the plot shows: the run's clusters, the student's own, or the refined ones."""
        if self.shows_picks:
            return from_exemplars(self.run.problem, self.view.picks)
        own = self.run.clustering(self.decided)
        return refine(self.run.problem, own.exemplars) if self.shows_refinement else own

    @cached_property
    def colours(self) -> dict[int, str]:
        if self.shows_refinement:
            return self.run.colours.inherited(self.clustering, self.run.clustering(self.iteration))
        return self.run.colours.of(self.clustering.exemplars)

    @cached_property
    def explanation(self) -> Responsibility | Availability | Decision | None:
        if self.view.selection is None or self.iteration == 0:
            return None
        explainer = replace(self.run.explainer(self.iteration), names=self.names)
        i, k = self.view.selection
        if self.phase is Phase.RESPONSIBILITY:
            return explainer.responsibility(i, k)
        if self.phase is Phase.AVAILABILITY:
            return explainer.availability(i, k)
        return explainer.decision(i)

    def number(self, value: float) -> str:
        return number(value, self.run.problem.decimals)

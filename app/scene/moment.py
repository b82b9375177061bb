"""One phase of one iteration, as seen through a view: what every scene function starts from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from aplab.app.model.run import Run
from aplab.app.model.view import Phase, View
from aplab.engine import Clustering, Snapshot, Status
from aplab.engine.arrays import Floats, Indices
from aplab.engine.cells import Cells
from aplab.engine.decision import NOBODY, from_exemplars, refine
from aplab.engine.explain import Availability, Decision, Responsibility
from aplab.engine.notation import number, numbers

from .names import short_names
from .stage import Stage
from .steady import choices, exemplars, steady


@dataclass(frozen=True)
class Moment:
    run: Run
    view: View
    stage: Stage
    iteration: int
    phase: Phase
    shows_preview: bool = False  # of how the run will end

    @cached_property
    def names(self) -> tuple[str, ...]:
        return short_names(self.run.dataset.names)

    @property
    def needs_previous(self) -> bool:
        """Does anything shown come from the iteration before?"""
        old_A = self.phase is Phase.RESPONSIBILITY and self.view.shows("matrices")
        is_compared = self.view.selection is not None or self.status is Status.OSCILLATING
        return self.iteration > 0 and (old_A or is_compared)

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

    @cached_property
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
    def shows_messages(self) -> bool:
        return not (self.shows_picks or self.shows_refinement or self.shows_preview)

    @cached_property
    @steady(choices)
    def clustering(self) -> Clustering:
        """What the plot shows: the run's clusters, the student's own, or the refined ones."""
        if self.shows_picks:
            return from_exemplars(self.run.problem, self.view.picks)
        own = self.run.clustering(self.run.last if self.shows_preview else self.decided)
        return refine(self.run.problem, own.exemplars) if self.shows_refinement else own

    @cached_property
    @steady(choices)
    def leaders(self) -> Indices:
        """Whose colour each point wears: nobody's, until its choice is an exemplar."""
        labels, chosen = self.clustering.labels, self.run.history.records[self.decided].choices
        if not self.shows_messages or self.decided == self.run.history.end:
            return labels
        return np.where(labels == chosen, labels, NOBODY)

    @property
    def backing(self) -> Floats:
        return self.run.backing(self.decided)

    @cached_property
    def contenders(self) -> Indices:
        """The undecided points that have votes, nearest to being elected first."""
        running = np.flatnonzero((self.leaders == NOBODY) & (self.backing >= 0.01))
        return running[np.argsort(-self.backing[running], kind="stable")]

    @cached_property
    def exemplar_side(self) -> float:
        """Hundreds of exemplars have to be as small as their members."""
        least = 17 if len(self.clustering.exemplars) <= 60 else 0
        return max(self.stage.radius * (4 if self.run.dataset.look == "images" else 1.9), least)

    @cached_property
    @steady(exemplars)
    def reach(self) -> Floats:
        """Each point's radius on the stage, ring and all."""
        marker = self.stage.radius * (1.7 if self.run.dataset.look == "images" else 1)
        radii: Floats = np.full(len(self.names), marker)
        radii[self.clustering.exemplars] = 0.707 * self.exemplar_side
        return radii + (self.stage.ring_width + 0.5)

    @cached_property
    def shares(self) -> list[int]:
        """The rings in percent. Only a closed one has 100."""
        return [100 if b == 1 else min(round(100 * b), 99) for b in self.backing.tolist()]

    def percentage(self, k: int) -> str:
        return f"{self.shares[k]}%"

    @cached_property
    @steady(choices)
    def colours(self) -> dict[int, str]:
        if self.shows_refinement:
            return self.run.colours.inherited(self.clustering, self.run.clustering(self.iteration))
        return self.run.colours.of(self.clustering.exemplars)

    @cached_property
    def explanation(self) -> Responsibility | Availability | Decision | None:
        if self.view.selection is None or self.iteration == 0:
            return None
        explainer = self.run.explainer(self.iteration, self.names)
        i, k = self.view.selection
        if self.phase is Phase.RESPONSIBILITY:
            return explainer.responsibility(i, k)
        if self.phase is Phase.AVAILABILITY:
            return explainer.availability(i, k)
        return explainer.decision(i)

    def number(self, value: float) -> str:
        return number(value, self.run.problem.decimals)

    def numbers(self, values: Floats) -> list[str]:
        return numbers(values.tolist(), self.run.problem.decimals)

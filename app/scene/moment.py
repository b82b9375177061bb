"""One phase of one iteration, as seen through a view: what every scene function starts from."""

from functools import cached_property
from typing import NamedTuple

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


class Clusters(NamedTuple):
    clustering: Clustering  # the run's, the student's own, or the refined one
    leaders: Indices  # whose colour each point wears: nobody's, until its choice is an exemplar
    colours: dict[int, str]


class Moment:
    def __init__(
        self,
        run: Run,
        view: View,
        stage: Stage,
        iteration: int,
        phase: Phase,
        shows_preview: bool = False,  # of how the run will end
    ) -> None:
        self.run, self.view, self.stage = run, view, stage
        self.iteration, self.phase = iteration, phase
        self.names = short_names(run.dataset.names)
        self.decided = run.decided(iteration, phase, view)
        self.status = run.status(iteration, self.decided)
        self.is_end = iteration == run.history.end
        self.shows_preview, self.shows_picks = shows_preview, view.tool == "pick"
        self.shows_refinement = view.refined and self.is_end and not self.shows_picks
        self.shows_messages = not (self.shows_picks or self.shows_refinement or shows_preview)

        # What steady drawings depend on, each coarser than the last.
        chosen = run.history.records[self.decided].choices
        self.choices_key = chosen.tobytes(), self.decided == run.history.end, self.shows_messages
        self.clustering, self.leaders, self.colours = self._clusters()
        self.leaders_key = self.leaders.tobytes(), self.shows_messages
        self.exemplars_key = self.clustering.exemplars.tobytes()

    @steady(choices)
    def _clusters(self) -> Clusters:
        run = self.run
        if self.shows_picks:
            shown = from_exemplars(run.problem, self.view.picks)
        else:
            shown = run.clustering(run.last if self.shows_preview else self.decided)
        if self.shows_refinement:
            refined = refine(run.problem, shown.exemplars)
            return Clusters(refined, refined.labels, run.colours.inherited(refined, shown))
        leaders, chosen = shown.labels, run.history.records[self.decided].choices
        if self.shows_messages and self.decided != run.history.end:
            leaders = np.where(leaders == chosen, leaders, NOBODY)
        return Clusters(shown, leaders, run.colours.of(shown.exemplars))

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
    def backing(self) -> Floats:
        return self.run.backing(self.decided)

    @cached_property
    def contenders(self) -> Indices:
        """The undecided points that have votes, nearest to being elected first."""
        running = np.flatnonzero((self.leaders == NOBODY) & (self.backing >= 0.01))
        return running[np.argsort(-self.backing[running], kind="stable")]

    @property
    def exemplar_side(self) -> float:
        """Hundreds of exemplars have to be as small as their members."""
        least = 17 if len(self.clustering.exemplars) <= 60 else 0
        return max(self.stage.radius * (4 if self.run.dataset.look == "images" else 1.9), least)

    @property
    @steady(exemplars)
    def reach(self) -> Floats:
        """Each point's radius on the stage, ring and all."""
        marker = self.stage.radius * (1.7 if self.run.dataset.look == "images" else 1)
        radii: Floats = np.full(len(self.names), marker)
        radii[self.clustering.exemplars] = 0.707 * self.exemplar_side
        return radii + (self.stage.ring_width + 0.5)

    def percentage(self, k: int) -> str:
        return f"{percent(self.backing.item(k))}%"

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


def percent(backing: float) -> int:
    """Only a closed ring has 100."""
    return round(100 * backing) if backing < 0.99 else 99 + (backing == 1)

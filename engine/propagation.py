"""The stepwise run: forwards, backwards, or half an iteration at a time."""

import copy
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from aplab.engine.arrays import Floats, Indices
from aplab.engine.checks import checked_count, checked_damping, checked_points
from aplab.engine.convergence import Status, Stopping, StoppingRule
from aplab.engine.decision import Clustering, from_choices, refine
from aplab.engine.display import summary_html, summary_line
from aplab.engine.explain import Explainer
from aplab.engine.history import Checkpoint, History
from aplab.engine.kernel import first_messages
from aplab.engine.matrix import SimilarityMatrix
from aplab.engine.notation import letter_names
from aplab.engine.problem import Problem
from aplab.engine.snapshot import Snapshot
from aplab.engine.ties import settle_ties

DEFAULT_DAMPING = 0.7


class Options(Stopping, total=False):
    tie_break: bool


class AffinityPropagation:
    """Affinity Propagation that can be stopped and looked at after every iteration."""

    # Kept only so that a notebook's display can tell whether one column decides everything.
    _points: Floats | None = None
    _columns: Sequence[str] = ()

    def __init__(
        self,
        points: ArrayLike,
        preference: ArrayLike | None = None,
        damping: float = DEFAULT_DAMPING,
        **options: Unpack[Options],
    ) -> None:
        damping = checked_damping(damping)
        self._points = checked_points(points)
        self._columns = [str(name) for name in getattr(points, "columns", ())]
        self._begin(SimilarityMatrix.of_points(self._points), preference, damping, **options)

    @classmethod
    def from_similarity(
        cls,
        S: ArrayLike | SimilarityMatrix,
        preference: ArrayLike | None = None,
        damping: float = DEFAULT_DAMPING,
        **options: Unpack[Options],
    ) -> Self:
        """S[i, k] says how well k would suit i as its exemplar; −inf is a missing link."""
        ap = cls.__new__(cls)
        ap._begin(S, preference, checked_damping(damping), **options)
        return ap

    def _begin(
        self,
        S: ArrayLike | SimilarityMatrix,
        preference: ArrayLike | None,
        damping: float,
        **options: Unpack[Options],
    ) -> None:
        problem = Problem.of(S, preference, tie_break=options.pop("tie_break", True))
        stopping: Stopping = options
        rule = StoppingRule.of(damping, problem.scale, problem.tie_margin, **stopping)
        self.problem, self._damping = problem, damping
        self.history = History(problem, rule, first_messages(problem, damping))
        self._resume(self.history.checkpoint_before(0))

    def _resume(self, checkpoint: Checkpoint) -> None:
        self._messages, self._progress = checkpoint.messages, checkpoint.progress
        self._recent = deque(checkpoint.recent, maxlen=self.history.rule.memory)
        self._halfway = False
        self._snapshot: Snapshot | None = None

    # Moving

    def half_step(self) -> Self:
        """Send the responsibilities or, if they have just been sent, the availabilities."""
        if self._halfway:
            self._messages = self._messages.send_availabilities()
            self._decide()
        else:
            self._messages = self._messages.send_responsibilities()
        self._halfway, self._snapshot = not self._halfway, None
        return self

    def _decide(self) -> None:
        """End an iteration: every point chooses, and the stopping rule judges the result."""
        messages, history = self._messages, self.history
        choices, verdict = messages.choices(), messages.verdict()
        settle_ties(choices, verdict, self.problem, messages)
        self._progress = self._progress.after(choices, verdict, messages.change, history.rule.naive)
        self._recent.append(history.record(self._progress, self._recent[-1]))
        history.offer_checkpoint(messages, self._progress, self._recent)

    def step(self) -> Self:
        """Finish one more iteration, even past convergence."""
        if not self.halfway:
            self.half_step()
        return self.half_step()

    def run(self) -> Self:
        """Step until converged, or until the iteration limit."""
        while not self.finished:
            self.step()
        return self

    def seek(self, iteration: int) -> Self:
        """Go to any iteration, earlier or later."""
        iteration = checked_count(iteration, "The iteration", 0)
        saved = self.history.checkpoint_before(iteration)
        if self.halfway or not saved.iteration <= self.iteration <= iteration:
            self._resume(saved)
        while self.iteration < iteration:
            self.step()
        return self

    def reset(self) -> Self:
        return self.seek(0)

    def __iter__(self) -> Iterator[Snapshot]:
        """Run, yielding a snapshot after every iteration."""
        while not self.finished:
            yield self.step().snapshot()

    def bookmark(self) -> None:
        """Make this the one iteration that can always be sought without a replay."""
        if not self.halfway:
            moment = self._messages, self._progress, tuple(self._recent)
            self.history.bookmark = Checkpoint(self.iteration, *moment)

    def twin(self) -> Self:
        """The same run at iteration 0, to be moved without moving this one."""
        twin = copy.copy(self)
        twin._resume(self.history.checkpoint_before(0))
        return twin

    # Looking

    def snapshot(self) -> Snapshot:
        if self._snapshot is None:
            self._snapshot = Snapshot(
                self.iteration,
                self.status,
                self.max_change,
                self.problem,
                self._messages,
                self.choices,
            )
        return self._snapshot

    def explain(self, names: Sequence[str] | None = None) -> Explainer:
        """The arithmetic behind the last whole iteration."""
        if self.iteration == 0:
            raise ValueError("No iteration has finished yet: call step() first.")
        if names is not None and len(names) != len(self.problem):
            raise ValueError(
                f"There must be one name for each of the {len(self.problem):,} points."
            )
        replay = self.twin().seek(self.iteration - 1)
        before, after = replay.snapshot(), replay.step().snapshot()
        names = letter_names(len(self.problem)) if names is None else tuple(names)
        return Explainer(before, after, self.damping, names)

    def follow(self, i: int, k: int, after: int = 0) -> Iterator[tuple[float, float]]:
        """The damped r(i,k) and a(i,k) after each iteration of the whole run, or of its rest."""
        replay = self.twin().seek(after)
        while not replay.finished:
            messages = replay.step()._messages
            yield float(messages.r[i, k]), float(messages.a[i, k])

    def clustering(self) -> Clustering:
        return from_choices(self.problem, self.choices)

    def refined(self) -> Clustering:
        """The result after the final step that scikit-learn and apcluster add."""
        return refine(self.problem, self.exemplars)

    @property
    def S(self) -> Floats:
        return self.problem.S

    @property
    def R(self) -> Floats:
        return self.snapshot().R

    @property
    def A(self) -> Floats:
        return self.snapshot().A

    @property
    def damping(self) -> float:
        return self._damping

    @property
    def iteration(self) -> int:
        """How many whole iterations have been done."""
        return int(self._progress.iteration)

    @property
    def halfway(self) -> bool:
        """Has the next iteration sent its responsibilities, but not its availabilities?"""
        return self._halfway

    @property
    def max_change(self) -> float:
        return self._recent[-1].max_change

    @property
    def choices(self) -> Indices:
        return self._recent[-1].choices

    @property
    def exemplars(self) -> Indices:
        return np.flatnonzero(self._recent[-1].is_exemplar)

    @property
    def labels(self) -> Indices:
        return self.clustering().labels

    @property
    def unassigned(self) -> Indices:
        return self.clustering().unassigned

    @property
    def net_similarity(self) -> float:
        return self.clustering().net_similarity

    @property
    def status(self) -> Status:
        return self.history.rule.status(self.iteration, self._recent)

    @property
    def converged(self) -> bool:
        return self._recent[-1].converged

    @property
    def finished(self) -> bool:
        return self.converged or self.history.rule.gives_up(self.iteration, self.max_change)

    def __repr__(self) -> str:
        return summary_line(self)

    def _repr_html_(self) -> str:
        return summary_html(self, self._points, self._columns)

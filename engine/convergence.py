"""When a run may be called converged, and how to describe it until then."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import pairwise
from numbers import Real
from typing import Literal, NamedTuple, TypedDict, Unpack

import numpy as np

from aplab.engine.arrays import Flags, Floats, Indices
from aplab.engine.checks import checked_count
from aplab.engine.decision import from_choices
from aplab.engine.problem import Problem
from aplab.engine.progress import PerRun, Progress

TOLERANCE = 1e-3
PATIENCE = 4  # windows to wait for every point to choose an exemplar
HORIZON = 2000  # iterations, at least, to look ahead for a verdict that is creeping towards zero
CREEP = 0.01  # of the largest change allowed: about the size of the tie-break
SWING_ROOM = 4  # windows that a moving verdict must be from zero, should it turn round
BEND_ROOM = 2  # windows for which to follow a verdict's curve
SWINGS = 5  # changes of mind, within `StoppingRule.memory`, that count as oscillating
WARM_UP = 3  # windows in which even a healthy run may swing
FADE = 0.1  # a swing that shrinks to this share within a window is over
NAIVE_WINDOW, NAIVE_LIMIT = 15, 200  # scikit-learn's convergence_iter and max_iter

Window = int | Literal["auto"] | None


class Stopping(TypedDict, total=False):
    stable_for: Window  # iterations the exemplars must stand still; None switches it off
    tolerance: float | None  # how still the messages must be; None switches it off
    max_iterations: int | None
    naive_stop: bool  # scikit-learn's rule in place of the two tests


class Status(StrEnum):
    READY = "ready"
    NO_EXEMPLARS_YET = "no-exemplars-yet"
    RUNNING = "running"
    OSCILLATING = "oscillating"
    CONVERGED = "converged"
    DID_NOT_CONVERGE = "did-not-converge"


class Record(NamedTuple):
    """One iteration, without its matrices."""

    choices: Indices
    is_exemplar: Flags
    max_change: float
    unchanged_for: int  # iterations since the exemplars last changed
    converged: bool


def is_quiet(progress: Progress, stable_for: PerRun, largest_change: PerRun) -> PerRun:
    """The quick part of the stopping rule, which a whole stack of runs can take at once."""
    return (progress.unchanged_for >= stable_for) & (progress.max_change < largest_change)


def natural_window(damping: float) -> int:
    """About how many iterations it takes a damped message to forget its past."""
    return max(10, math.ceil(round(5 / (1 - damping), 6)))


def natural_limit(window: int) -> int:
    return max(1000, 50 * window)


@dataclass(frozen=True)
class StoppingRule:
    """Two tests: the exemplars stand still, and so do the messages. Either can be off."""

    stable_for: int | None
    largest_change: float | None
    max_iterations: int
    overtime: int  # iterations more for a run that is only waiting for a near-tie
    window: int
    violent_change: float  # a message that is a whole scale away from where it is heading
    tie_margin: float
    naive: bool

    @classmethod
    def of(
        cls, damping: float, scale: float, tie_margin: float = 0.0, **options: Unpack[Stopping]
    ) -> "StoppingRule":
        if unknown := options.keys() - Stopping.__optional_keys__:
            raise TypeError(f"There is no option {min(unknown)!r}.")
        window, naive = natural_window(damping), options.get("naive_stop", False)
        stable_for = options.get("stable_for", "auto")
        tolerance = None if naive else options.get("tolerance", TOLERANCE)
        limit = options.get("max_iterations")
        if tolerance and not (isinstance(tolerance, Real) and 0 < float(tolerance) < math.inf):
            raise ValueError(f"tolerance must be a positive number or None, not {tolerance!r}.")
        if stable_for == "auto":
            stable_for = NAIVE_WINDOW - 1 if naive else window
        overtime = 2 * HORIZON if limit is None and tolerance else 0
        if limit is None:
            limit = NAIVE_LIMIT if naive else natural_limit(window)
        is_counted = stable_for or (naive and stable_for == 0)  # as convergence_iter=1 does
        # A damped message moves only (1−λ) of the way, so that is all we may allow it.
        whole_step = scale * (1 - damping)
        return cls(
            stable_for=checked_count(stable_for, "stable_for", 0) if is_counted else None,
            largest_change=tolerance * whole_step if tolerance else None,
            max_iterations=checked_count(limit, "max_iterations", 1),
            overtime=overtime,
            window=window,
            violent_change=whole_step,
            tie_margin=tie_margin,
            naive=naive,
        )

    @cached_property
    def thresholds(self) -> tuple[float, float]:
        """What `is_quiet` asks of a run under this rule."""
        if self.largest_change is None:
            return math.inf if self.stable_for is None else self.stable_for, math.inf
        return self.stable_for or 0, self.largest_change

    def judge(self, progress: Progress, problem: Problem, was_converged: bool = False) -> Record:
        """A run that has converged stays so for as long as it keeps its exemplars."""
        unchanged_for = int(progress.unchanged_for)
        converged = (was_converged and unchanged_for > 0) or (
            bool(is_quiet(progress, *self.thresholds))
            and self._is_settled(progress)
            and self._leaves_nobody_out(progress, problem)
        )
        choices, is_exemplar = progress.choices, progress.is_exemplar
        return Record(choices, is_exemplar, float(progress.max_change), unchanged_for, converged)

    def _is_settled(self, progress: Progress) -> bool:
        """Do a quiet run's verdicts look final?"""
        if self.naive:
            return progress.iteration > self.thresholds[0] + 1 and bool(progress.verdict.max() > 0)
        if self.largest_change is None:
            return True
        finite = np.isfinite(progress.verdict)
        now, last = progress.verdict[finite], progress.last_verdict[finite]
        pace, negligible = now - last, max(self.tie_margin, 1e-6 * self.largest_change)

        def crosses_zero(move: Floats) -> bool:
            return bool((((now > 0) != (now + move > 0)) & (np.abs(move) >= negligible)).any())

        # A near-tie resolves in tiny equal steps that pass any tolerance. Wait for it.
        if crosses_zero(pace * max(HORIZON, natural_limit(self.window))):
            return False
        # A slow swing looks still where it turns, and what moves away from zero comes back.
        is_moving = np.abs(pace) >= CREEP * self.largest_change
        if crosses_zero(-pace * is_moving * (SWING_ROOM * self.window)):
            return False
        bend, ahead = pace - (last - progress.older_verdict[finite]), BEND_ROOM * self.window
        return not crosses_zero(pace * ahead + bend * (ahead**2 / 2))

    def _leaves_nobody_out(self, progress: Progress, problem: Problem) -> bool:
        """Has everyone chosen an exemplar or, after long enough, at least got one in reach?"""
        if progress.is_exemplar[progress.choices].all():
            return True
        if self.largest_change is not None and progress.unchanged_for < PATIENCE * self.window:
            return False
        return not from_choices(problem, progress.choices).unassigned.size

    def gives_up(self, iteration: int, max_change: float) -> bool:
        """Is time up? Messages that only creep are about to decide a tie, and may finish."""
        if iteration < self.max_iterations:
            return False
        is_creeping = max_change < CREEP * self.thresholds[1]
        return not (is_creeping and iteration < self.max_iterations + self.overtime)

    @property
    def memory(self) -> int:
        """How many iterations back `is_oscillating` looks."""
        return 10 * self.window

    def status(self, iteration: int, recent: Sequence[Record]) -> Status:
        """`recent` holds the records of the last `memory` iterations, this one last."""
        if iteration == 0:
            return Status.READY
        if recent[-1].converged:
            return Status.CONVERGED
        if self.gives_up(iteration, recent[-1].max_change):
            return Status.DID_NOT_CONVERGE
        if self.is_oscillating(iteration, recent):
            return Status.OSCILLATING
        return Status.RUNNING if recent[-1].is_exemplar.any() else Status.NO_EXEMPLARS_YET

    def is_oscillating(self, iteration: int, recent: Sequence[Record]) -> bool:
        """Are the messages swinging widely, or does some point keep changing its mind?"""
        warm_for = iteration - WARM_UP * self.window
        if warm_for <= 0:
            return False
        changes = [recent[-back].max_change for back in range(1, min(warm_for, self.window) + 2)]
        if any(now >= self.violent_change and now >= before for now, before in pairwise(changes)):
            return True
        is_fading = changes[0] < FADE * recent[-1 - self.window].max_change
        if recent[-1].unchanged_for >= (1 if is_fading else WARM_UP) * self.window:
            return False
        # Most iterations share their array with the one before.
        states = list({id(record.is_exemplar): record.is_exemplar for record in recent}.values())
        return len(states) > SWINGS and bool(np.diff(states, axis=0).sum(axis=0).max() >= SWINGS)

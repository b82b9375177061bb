"""Many runs on the same similarities, stacked so that NumPy does them side by side."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from aplab.engine.arrays import Floats, Indices, aligned_zeros
from aplab.engine.checks import checked_damping, checked_fixed, checked_preference
from aplab.engine.convergence import Record, Status, Stopping, StoppingRule, is_quiet
from aplab.engine.decision import NOBODY, from_choices
from aplab.engine.exchange import Exchange
from aplab.engine.problem import Problem
from aplab.engine.progress import Progress
from aplab.engine.propagation import DEFAULT_DAMPING, Options
from aplab.engine.ties import tie_broken, tie_margin

STACK_CELLS = 45_000  # of all the runs in progress together
BREATH = 0.02  # seconds of work between yields


@dataclass(frozen=True)
class Outcome:
    """How one run ended: exactly as `AffinityPropagation.run` would have left it."""

    preference: float
    damping: float
    exemplars: tuple[int, ...]
    iterations: int
    status: Status
    converged: bool
    oscillating: bool  # it was still swinging when it ran out of iterations
    net_similarity: float


def sweep(
    S: ArrayLike,
    preferences: ArrayLike,
    dampings: ArrayLike = DEFAULT_DAMPING,
    *,
    fixed: ArrayLike | None = None,
    **options: Unpack[Options],
) -> list[Outcome]:
    """One outcome for each preference. The two are broadcast together, then flattened."""
    settings = np.stack(np.broadcast_arrays(preferences, dampings), axis=-1).reshape(-1, 2)
    order = np.argsort(-settings[:, 1], kind="stable")  # slow runs first, so that few end alone
    progress = sweeping(S, settings[order].tolist(), fixed=fixed, **options)
    outcomes = {order[index]: outcome for finished in progress for index, outcome in finished}
    return [outcomes[index] for index in range(len(settings))]


def sweeping(
    S: ArrayLike,
    settings: Sequence[tuple[float, float]],
    *,
    fixed: ArrayLike | None = None,
    **options: Unpack[Options],
) -> Iterator[list[tuple[int, Outcome]]]:
    """Run every (preference, damping), often yielding the (index, outcome) of those just ended.

    `fixed` holds a preference for each point, or NaN where the point follows the swept one.
    """
    tie_break = options.pop("tie_break", True)
    stopping: Stopping = options
    problem = Problem.of(S, 0.0)
    own = checked_fixed(fixed, len(problem))
    checked = [(float(checked_preference(p, 1)[0]), checked_damping(d)) for p, d in settings]

    def runs() -> Iterator[_Run]:
        for index, (shared, damping) in enumerate(checked):
            preferences = np.where(np.isnan(own), shared, own)
            scale = problem.sizes.scale(preferences)
            nudge = problem.sizes.nudge(scale) if tie_break else 0.0
            rule = StoppingRule.of(damping, scale, tie_margin(nudge, len(problem)), **stopping)
            yield _Run(index, shared, damping, preferences, nudge, rule)

    if not checked:
        return
    stack = _Stack(problem, runs(), {damping for _, damping in checked})
    finished: list[tuple[int, Outcome]] = []
    resumed = time.perf_counter()
    while stack.runs:
        finished += stack.step()
        if not stack.runs or time.perf_counter() - resumed > BREATH:
            yield finished
            finished, resumed = [], time.perf_counter()


@dataclass
class _Run:
    index: int
    preference: float
    damping: float
    preferences: Floats
    nudge: float
    rule: StoppingRule
    recent: list[Record] = field(default_factory=list)  # kept only near the limit


class _Stack:
    """As many runs as fit in the processor's cache. One that ends gives its place to the next."""

    def __init__(self, problem: Problem, waiting: Iterator[_Run], dampings: set[float]) -> None:
        n = len(problem)
        self._problem, self._waiting = problem, waiting
        self._only_damping = min(dampings) if len(dampings) == 1 else None  # quicker as a scalar
        self._allocate(list(islice(waiting, max(1, STACK_CELLS // n**2))))
        self._S[...] = problem.S
        for place, run in enumerate(self.runs):
            self._seat(place, run)

    def _allocate(self, runs: list[_Run]) -> None:
        self.runs, count, n = runs, len(runs), len(self._problem)
        self._busy = np.ones(count, bool)
        self._S = aligned_zeros((count, n, n))
        self._damping, self._tie_margin = np.zeros((count, 1, 1)), np.zeros((count, 1))
        self._progress = Progress._make(np.array([start] * count) for start in Progress.at_start(n))
        self._record_after = np.zeros(count, int)
        self._stable_for, self._largest_change = np.zeros((2, count))
        damping = self._damping if self._only_damping is None else self._only_damping
        infinite = self._problem.has_infinite_messages
        self._exchange = Exchange(self._S, damping, infinite, self._tie_margin)

    def step(self) -> list[tuple[int, Outcome]]:
        """One iteration of every run. Returns those that it ended."""
        R_change = self._exchange.send_responsibilities()
        A_change, choices = self._exchange.send_availabilities()
        change, verdict = np.maximum(R_change, A_change).reshape(-1), self._exchange.verdict()
        progress = self._progress.after(choices, verdict, change, self.runs[0].rule.naive)
        self._progress = progress
        quiet = is_quiet(progress, self._stable_for, self._largest_change)
        near_limit = progress.iteration > self._record_after

        ended = {}
        for place in ((quiet | near_limit) & self._busy).nonzero()[0].tolist():
            run, own = self.runs[place], Progress._make(field[place].copy() for field in progress)
            record, iteration = run.rule.judge(own, self._problem), int(own.iteration)
            if near_limit[place]:
                run.recent.append(record)
            if record.converged or run.rule.gives_up(iteration, record.max_change):
                ended[place] = (
                    run.index,
                    self._outcome(run, iteration, own.choices, record.converged),
                )
        if ended:
            self._replace(list(ended))
        return list(ended.values())

    def _outcome(self, run: _Run, iteration: int, choices: Indices, converged: bool) -> Outcome:
        clustering = from_choices(self._problem, choices)
        price = float(run.preferences[clustering.exemplars].sum())
        return Outcome(
            preference=run.preference,
            damping=run.damping,
            exemplars=tuple(clustering.exemplars.tolist()),
            iterations=iteration,
            status=Status.CONVERGED if converged else Status.DID_NOT_CONVERGE,
            converged=converged,
            oscillating=not converged and run.rule.is_oscillating(iteration, run.recent),
            net_similarity=price + clustering.closeness,
        )

    def _seat(self, place: int, run: _Run) -> None:
        self.runs[place], rule = run, run.rule
        np.fill_diagonal(self._S[place], tie_broken(run.preferences, run.nudge))
        self._damping[place], self._tie_margin[place] = run.damping, rule.tie_margin
        self._stable_for[place], self._largest_change[place] = rule.thresholds
        self._record_after[place] = rule.max_iterations - rule.memory

    def _moving(self) -> list[NDArray[Any]]:
        """What iterating changes, with one row per run. It all starts at zero."""
        return [self._exchange.R, self._exchange.A, *self._progress]

    def _state(self) -> list[NDArray[Any]]:
        thresholds = [self._stable_for, self._largest_change, self._record_after]
        return [self._S, self._damping, self._tie_margin, *thresholds, *self._moving()]

    def _replace(self, places: list[int]) -> None:
        """Seat waiting runs in these places, and close ranks once enough places stay empty."""
        for place in places:
            if run := next(self._waiting, None):
                for array in self._moving():
                    array[place] = 0
                self._progress.choices[place] = NOBODY
                self._seat(place, run)
            else:
                self._busy[place] = False
        kept = np.flatnonzero(self._busy)
        if not kept.size:
            self.runs = []
        elif kept.size <= 0.75 * len(self.runs):
            state = self._state()
            self._allocate([self.runs[place] for place in kept])
            for new, old in zip(self._state(), state, strict=True):
                new[...] = old[kept]

"""Taking many runs to their ends: small ones stacked, so that NumPy does them side by side."""

from collections import deque
from collections.abc import Iterator
from itertools import islice

import numpy as np

from aplab.engine.arrays import Floats
from aplab.engine.convergence import Record, StoppingRule, is_quiet
from aplab.engine.kernel import Kernel, first_messages
from aplab.engine.plain import Plain
from aplab.engine.problem import Problem
from aplab.engine.progress import Progress
from aplab.engine.ties import doubt, settle_ties

STACK_CELLS = 60_000  # of all the runs in progress together: about what the cache holds


class Run:
    """A run that will never be rewound, and so remembers only how it ends."""

    def __init__(self, index: int, problem: Problem, damping: float, rule: StoppingRule) -> None:
        self.index, self.problem, self.damping, self.rule = index, problem, damping, rule
        self.iteration = 0
        self.recent: deque[Record] = deque(maxlen=rule.memory)

    def ends_at(self, progress: Progress) -> bool:
        record, self.iteration = self.rule.judge(progress, self.problem), int(progress.iteration)
        self.recent.append(record)
        return record.converged or self.rule.gives_up(self.iteration, record.max_change)


def one_by_one(runs: Iterator[Run]) -> Iterator[list[Run]]:
    """After every iteration, yield the run if it has just ended."""
    for run in runs:
        start = Progress.at_start(len(run.problem))
        yield from _alone(run, first_messages(run.problem, run.damping), start)


def side_by_side(runs: Iterator[Run], count: int) -> Iterator[list[Run]]:
    """After every iteration of a stack of runs on `count` points, yield those that it ended."""
    first = list(islice(runs, max(2, STACK_CELLS // count**2)))
    if len(first) < 2:
        yield from one_by_one(iter(first))
        return
    stack = _Stack(first, runs)
    while len(stack.runs) > 1:
        yield stack.step()
    if stack.runs:  # a straggler is quicker by itself
        yield from _alone(stack.runs[0], stack.messages_at(0), stack.progress_at(0))


def _alone(run: Run, messages: Kernel, progress: Progress) -> Iterator[list[Run]]:
    while True:
        messages = messages.send_responsibilities().send_availabilities()
        choices, verdict = messages.choices(), messages.verdict()
        settle_ties(choices, verdict, run.problem, messages)
        progress = progress.after(choices, verdict, messages.change, run.rule.naive)
        if run.ends_at(progress):
            break
        yield []
    yield [run]


class _Stack:
    """Runs along the leading axis of every array. One that ends gives its place to the next."""

    def __init__(self, first: list[Run], waiting: Iterator[Run]) -> None:
        self.runs, self._waiting = first, waiting
        count, problem = len(first), first[0].problem
        S, R, A = np.zeros((3, count, len(problem), len(problem)))
        self._messages = Plain(S, self._dampings(), problem.has_infinite_messages, R, A)
        self._start = Progress.at_start(len(problem))
        self._progress = Progress._make(np.array([field] * count) for field in self._start)
        self._limits = np.zeros((4, count))
        for place, run in enumerate(first):
            self._seat(place, run)

    def step(self) -> list[Run]:
        stable_for, largest_change, record_after, doubtful = self._limits
        messages = self._messages = self._messages.send_responsibilities().send_availabilities()
        choices, verdict = messages.choices(), messages.verdict()
        if np.count_nonzero(is_close := np.abs(verdict) < doubtful[:, None]):
            for place in np.flatnonzero(is_close.any(axis=1)).tolist():
                problem = self.runs[place].problem
                settle_ties(choices[place], verdict[place], problem, self.messages_at(place))
        naive = self.runs[0].rule.naive
        progress = self._progress = self._progress.after(choices, verdict, messages.change, naive)

        # Only a quiet run can converge, and only one near its limit needs its records.
        due = is_quiet(progress, stable_for, largest_change) | (progress.iteration > record_after)
        places = [p for p in due.nonzero()[0].tolist() if self.runs[p].ends_at(self.progress_at(p))]
        ended = [self.runs[place] for place in places]
        if places:
            self._replace(places)
        return ended

    def messages_at(self, place: int) -> Plain:
        S, _, has_infinities, R, A, _ = self._messages
        return Plain(S[place], self.runs[place].damping, has_infinities, R[place], A[place])

    def progress_at(self, place: int) -> Progress:
        return Progress._make([field[place].copy() for field in self._progress])

    def _seat(self, place: int, run: Run) -> None:
        self.runs[place], rule = run, run.rule
        self._messages.S[place] = run.problem.s[:]
        self._messages.R[place] = self._messages.A[place] = 0
        for field, start in zip(self._progress, self._start, strict=True):
            field[place] = start
        record_after = rule.max_iterations - rule.memory
        self._limits[:, place] = *rule.thresholds, record_after, doubt(run.problem)

    def _replace(self, places: list[int]) -> None:
        """Seat waiting runs in these places, and close ranks if there are too few."""
        newcomers = list(islice(self._waiting, len(places)))
        for place, run in zip(places, newcomers, strict=False):
            self._seat(place, run)
        if empty := places[len(newcomers) :]:
            kept = [place for place in range(len(self.runs)) if place not in empty]
            self.runs = [self.runs[place] for place in kept]
            S, _, _, R, A, _ = self._messages
            self._messages = self._messages._replace(S=S[kept], R=R[kept], A=A[kept])
            self._progress = Progress._make(field[kept] for field in self._progress)
            self._limits = self._limits[:, kept]
        self._messages = self._messages._replace(damping=self._dampings())

    def _dampings(self) -> float | Floats:
        """One for each run or, if they are all the same, the one number, which is quicker."""
        dampings = [run.damping for run in self.runs]
        return dampings[0] if len(set(dampings)) == 1 else np.array(dampings).reshape(-1, 1, 1)

"""What a run remembers: a line for every iteration, and whole matrices for a few."""

from collections import deque
from typing import NamedTuple

from aplab.engine.arrays import Floats, frozen
from aplab.engine.convergence import Record, Status, StoppingRule, natural_limit
from aplab.engine.problem import Problem
from aplab.engine.progress import Progress

MEMORY_BUDGET = 48 * 2**20  # bytes of checkpoints
RECORD_BUDGET = 16 * 2**20  # bytes of records, once a run has outlived the default limit
MOST_CHECKPOINTS = 64


class Checkpoint(NamedTuple):
    iteration: int
    R: Floats | float
    A: Floats | float
    progress: Progress
    recent: tuple[Record, ...]


class History:
    """The run is deterministic, so any iteration can be replayed from an earlier checkpoint.

    Twins share one history. Whichever reaches an iteration first records it, and the others
    would have recorded the same.
    """

    def __init__(self, problem: Problem, rule: StoppingRule) -> None:
        self.rule, self._problem, count = rule, problem, len(problem)
        start = Progress.at_start(count)
        self.records = [Record(frozen(start.choices), frozen(start.is_exemplar), 0.0, 0, False)]
        self.end: int | None = None  # where the run stops by itself, once that is known
        self._checkpoints = [Checkpoint(0, 0.0, 0.0, start, (self.records[0],))]
        self._spacing = 64

        record_bytes = 9 * count + 400
        checkpoint_bytes = 16 * count**2 + rule.memory * record_bytes
        self._most_records = max(natural_limit(rule.window) + 1, RECORD_BUDGET // record_bytes)
        self._most_checkpoints = min(MOST_CHECKPOINTS, MEMORY_BUDGET // checkpoint_bytes)

    def record(self, progress: Progress, last: Record) -> Record:
        """Judge whether an iteration has converged, and keep its record if there is room."""
        iteration = progress.iteration
        if iteration < len(self.records):
            return self.records[iteration]
        record = self.rule.judge(progress, self._problem, last.converged)
        if record.choices.flags.writeable:
            record.choices.flags.writeable = record.is_exemplar.flags.writeable = False
        overtime = self.rule.overtime if self.end is None else 0
        if iteration < self._most_records + overtime:
            self.records[iteration : iteration + 1] = [record]  # once, even if twins race here
        if self.end is None and (
            record.converged or self.rule.gives_up(iteration, record.max_change)
        ):
            self.end = iteration
        return record

    def status(self, iteration: int) -> Status:
        return self.rule.status(iteration, self._recent(iteration))

    def oscillates(self, iteration: int) -> bool:
        recent = self._recent(iteration)
        return not recent[-1].converged and self.rule.is_oscillating(iteration, recent)

    def offer_checkpoint(
        self, progress: Progress, R: Floats, A: Floats, recent: deque[Record]
    ) -> None:
        """Keep evenly spaced copies, thinning them out whenever the budget is full."""
        kept, iteration = self._checkpoints, progress.iteration
        if iteration % self._spacing or iteration <= kept[-1].iteration:
            return
        if len(kept) > self._most_checkpoints > 0:
            self._spacing *= 2
            kept = self._checkpoints = [c for c in kept if c.iteration % self._spacing == 0]
        if iteration % self._spacing == 0 and len(kept) <= self._most_checkpoints:
            self._checkpoints = [
                *kept,
                Checkpoint(iteration, R.copy(), A.copy(), progress, tuple(recent)),
            ]

    def checkpoint_before(self, iteration: int) -> Checkpoint:
        """The latest checkpoint that is not past `iteration`."""
        return next(c for c in reversed(self._checkpoints) if c.iteration <= iteration)

    def _recent(self, iteration: int) -> list[Record]:
        if not 0 <= iteration < len(self.records):
            raise IndexError(f"Iteration {iteration} is not on record.")
        return self.records[max(0, iteration + 1 - self.rule.memory) : iteration + 1]

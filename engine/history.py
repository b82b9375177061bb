"""What a run remembers: a line for every iteration, and the messages of a few."""

from collections import deque
from typing import NamedTuple

from aplab.engine.arrays import frozen
from aplab.engine.convergence import Record, Status, StoppingRule, natural_limit
from aplab.engine.kernel import Kernel
from aplab.engine.problem import Problem
from aplab.engine.progress import Progress

MEMORY_BUDGET = 32 * 2**20  # bytes of checkpoints
RECORD_BUDGET = 16 * 2**20  # bytes of records, once a run has outlived the default limit
MOST_CHECKPOINTS = 64


class Checkpoint(NamedTuple):
    iteration: int
    messages: Kernel
    progress: Progress
    recent: tuple[Record, ...]


class History:
    """The run is deterministic, so any iteration can be replayed from an earlier checkpoint.

    Twins share one history. Whichever reaches an iteration first records it, and the others
    would have recorded the same.
    """

    def __init__(self, problem: Problem, rule: StoppingRule, messages: Kernel) -> None:
        self.rule, self._problem, count = rule, problem, len(problem)
        start = Progress.at_start(count)
        self.records = [Record(frozen(start.choices), frozen(start.is_exemplar), 0.0, 0, False)]
        self.end: int | None = None  # where the run stops by itself, once that is known
        self._checkpoints = [Checkpoint(0, messages, start, (self.records[0],))]
        self._spacing = 32
        self.bookmark = self._checkpoints[0]  # one more checkpoint, where the caller wants it

        self._record_bytes = 9 * count + 400
        self._most_records = max(
            natural_limit(rule.window) + 1, RECORD_BUDGET // self._record_bytes
        )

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

    def offer_checkpoint(self, messages: Kernel, progress: Progress, recent: deque[Record]) -> None:
        """Keep evenly spaced moments, thinning them out whenever the budget is full."""
        iteration = progress.iteration
        if iteration % self._spacing or iteration <= self._checkpoints[-1].iteration:
            return
        size = messages.nbytes + len(recent) * self._record_bytes
        kept = [*self._checkpoints, Checkpoint(iteration, messages, progress, tuple(recent))]
        while len(kept) - 1 > min(MOST_CHECKPOINTS, MEMORY_BUDGET // size):
            self._spacing *= 2
            kept = [saved for saved in kept if saved.iteration % self._spacing == 0]
        self._checkpoints = kept

    def checkpoint_before(self, iteration: int) -> Checkpoint:
        """The latest checkpoint that is not past `iteration`."""
        earlier = (c for c in (*self._checkpoints, self.bookmark) if c.iteration <= iteration)
        return max(earlier, key=lambda checkpoint: checkpoint.iteration)

    def _recent(self, iteration: int) -> list[Record]:
        if not 0 <= iteration < len(self.records):
            raise IndexError(f"Iteration {iteration} is not on record.")
        return self.records[max(0, iteration + 1 - self.rule.memory) : iteration + 1]

"""A run of messages that a student's own code computed, somewhere else."""

import numpy as np
from pydantic import ConfigDict, Field

from aplab.engine.arrays import Floats
from aplab.engine.checking.replay import MOST_ITERATIONS, replay
from aplab.engine.checking.report import Paragraph

from .run import Run
from .view import Frozen

Matrix = list[list[float]]


class Trial(Frozen):
    """What came of running the code."""

    model_config = ConfigDict(defer_build=True)

    report: list[Paragraph]
    printed: str = ""
    messages: tuple[tuple[Matrix, Matrix], ...] = Field((), max_length=MOST_ITERATIONS)  # R and A


def bare_similarities(run: Run) -> Floats:
    """With the preferences on the diagonal, and no tie-break."""
    return run.problem.matrix.S + np.diag(run.problem.preferences)


class RecordedRun(Run):
    """The choices, rings and status all follow from the recorded R and A."""

    def __init__(self, correct: Run, trial: Trial) -> None:
        super().__init__(correct.prepared, correct.settings, correct.colours)
        S, messages = bare_similarities(correct), np.array(trial.messages)
        if messages.shape[2:] != S.shape:
            raise ValueError("Those messages are not about these points.")
        self.correct, self.key = correct, (object(), correct.settings)  # it shares no frames
        self._leader = replay(S, self.settings.damping, lambda n: messages[n - 1], len(messages))
        self._follower = self._leader.twin()
        self.problem, self.history = self._leader.problem, self._leader.history
        self.advance()

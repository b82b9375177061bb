"""The running tally that the stopping rule reads, for one run or for a stack of them."""

from typing import Any, NamedTuple

import numpy as np

from aplab.engine.arrays import Flags, Floats, Indices
from aplab.engine.decision import NOBODY

PerRun = Any  # a number, or an array with one for each run of a stack


class Progress(NamedTuple):
    iteration: PerRun
    max_change: PerRun
    unchanged_for: PerRun  # iterations since the exemplars last changed
    choices: Indices
    is_exemplar: Flags
    verdict: Floats  # each point's a(k,k) + r(k,k), which ends up positive for an exemplar
    last_verdict: Floats
    older_verdict: Floats

    @classmethod
    def at_start(cls, count: int) -> "Progress":
        zeros = np.zeros(count)
        return cls(0, 0.0, 0, np.full(count, NOBODY), np.zeros(count, bool), zeros, zeros, zeros)

    def after(
        self, choices: Indices, verdict: Floats, max_change: PerRun, naive: bool
    ) -> "Progress":
        """The tally one iteration later."""
        if choices.tobytes() == self.choices.tobytes():  # as in most iterations: share the arrays
            choices, is_exemplar = self.choices, self.is_exemplar
        else:
            is_exemplar = choices == np.arange(choices.shape[-1])
        # scikit-learn watches the verdicts' signs, not the choices.
        now, before = (verdict > 0, self.verdict > 0) if naive else (is_exemplar, self.is_exemplar)
        unchanged = now.tobytes() == before.tobytes() or (now == before).all(axis=-1)
        return Progress(
            self.iteration + 1,
            max_change,
            (self.unchanged_for + 1) * unchanged,
            choices,
            is_exemplar,
            verdict,
            self.verdict,
            self.last_verdict,
        )

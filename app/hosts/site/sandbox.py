"""Runs a student's code, in a worker of its own that the page can end. It holds no session."""

import json
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from time import monotonic

import numpy as np

from aplab.engine.arrays import Floats
from aplab.engine.checking.calling import Failure, Step, called, copied
from aplab.engine.checking.check import check_source
from aplab.engine.checking.replay import MOST_ITERATIONS, replay
from aplab.engine.checking.report import Paragraph

RECORDING_TIME = 2.0  # seconds, well within the page's patience
LARGEST_MESSAGE = 1e15
MOST_PRINTED = 2000  # characters


class Sandbox:
    """`site/worker.js` drives it as it does a session."""

    is_busy = False

    def handle(self, text: str) -> None:
        job = json.loads(text)
        self._answer = json.dumps(trial(job["code"], np.array(job["S"], float), job["damping"]))

    def work(self) -> str:
        return self._answer


class Printed(StringIO):
    def write(self, text: str) -> int:
        super().write(text[: MOST_PRINTED - self.tell()])
        return len(text)


def trial(code: str, S: Floats, damping: float) -> dict[str, object]:
    """The fields of a `Trial`: the check, and the code's messages on the stage's own problem."""
    messages: list[tuple[Floats, Floats]] = []
    with redirect_stdout(printed := Printed()), redirect_stderr(printed):
        report, step = check_source(code, "step.py")
        told = report.paragraphs()
        try:
            if step and not report.failure and report.unwritten != "R":
                _record(step, S, damping, messages)
        except Failure as failure:
            ending = f"On the stage, your run ends after iteration {len(messages)}."
            told += [Paragraph("text", ending), Paragraph("sum", str(failure))]
    recorded = np.array(messages).tolist()
    return {"report": told, "printed": printed.getvalue(), "messages": recorded}


def _record(step: Step, S: Floats, damping: float, messages: list[tuple[Floats, Floats]]) -> None:
    """Until the run stops by itself."""
    deadline = monotonic() + RECORDING_TIME

    def after(iteration: int) -> tuple[Floats, Floats]:
        if monotonic() > deadline:
            raise Failure(f"It had not converged after {RECORDING_TIME:g} seconds.")
        R, A = messages[-1] if messages else np.zeros((2, *S.shape))
        R, A = called(step, copied((S, R, A, damping)))
        if np.abs([R, A]).max() > LARGEST_MESSAGE:
            raise Failure("The messages grow without limit.")
        messages.append((R.copy(), A.copy()))
        return messages[-1]

    replay(S, damping, after, MOST_ITERATIONS).run()

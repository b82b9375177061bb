"""Runs a student's step on the probes, and compares each message with the bare equations."""

from collections.abc import Iterator

import numpy as np

from aplab.engine import messages
from aplab.engine.arrays import Floats
from aplab.engine.explain import Availability, Message, Responsibility

from .calling import Arguments, Failure, Step, called, copied, step_in
from .diagnosis import diagnose, tolerance
from .mistakes import Call
from .probes import ITERATIONS, Probe, probes
from .report import Report, WrongCell

DECIMALS = 4  # enough to show any difference above the tolerance


def check_step(step: Step) -> Report:
    """`step(S, R, A, damping)` gives the next R and A. S has the preferences on its diagonal."""
    calls: list[Call] = []
    first: dict[str, tuple[WrongCell, Arguments]] = {}  # by matrix, in the order of finding
    for probe in probes():
        S, damping, record = probe.S, probe.damping, []
        R, A = np.zeros_like(S), np.zeros_like(S)
        for iteration in range(1, ITERATIONS + 1):
            given = copied((S, R, A, damping))
            try:
                R, A = called(step, (S.copy(), R, A, damping))
            except Failure as failure:
                return Report(failure=str(failure), arguments=given)
            right_R, right_A, undamped_R = _right(*given)
            if np.allclose([A, R], [right_R, right_A], rtol=0, atol=tolerance(S)):
                return Report(failure="step returns A before R. End it with “return R, A”.")
            record.append((S, *given[1:3], R.copy(), A.copy(), undamped_R))
            wrong = list(_wrong_cells(probe, iteration, given, (R, A), (right_R, right_A)))
            for cell in wrong:
                first.setdefault(cell.matrix, (cell, given))
            if wrong:  # so that one mistake does not blur the next iteration
                R, A = _in_place_of(R, right_R), _in_place_of(A, right_A)
        S, R, A, *results = map(np.array, zip(*record, strict=True))
        calls.append(Call(S, R, A, damping, *results))
    return _report(calls, first)


def check_source(source: str, file: str) -> tuple[Report, Step | None]:
    """Runs the source, and checks the step that it defines."""
    try:
        step = step_in(source, file)
    except Failure as failure:
        return Report(failure=str(failure)), None
    return check_step(step), step


def _right(S: Floats, R: Floats, A: Floats, damping: float) -> tuple[Floats, Floats, Floats]:
    undamped_R = messages.responsibilities(S, A)
    R = damping * R + (1 - damping) * undamped_R
    return R, damping * A + (1 - damping) * messages.availabilities(R), undamped_R


def _in_place_of(theirs: Floats, right: Floats) -> Floats:
    """Code that works in integers would never be handed a fraction by its own last step."""
    return np.trunc(right) if (theirs == np.trunc(theirs)).all() else right


def _wrong_cells(
    probe: Probe,
    iteration: int,
    given: Arguments,
    theirs: tuple[Floats, Floats],
    right: tuple[Floats, Floats],
) -> Iterator[WrongCell]:
    """The first in each matrix."""
    S, R, A, damping = given
    names = [str(index) for index in range(len(S))]
    for matrix, found, wanted in zip("RA", theirs, right, strict=True):
        for i, k in np.argwhere(np.abs(found - wanted) > tolerance(S))[:1].tolist():
            shared = i, names, DECIMALS, k, damping
            worked: Message = (
                Responsibility(*shared, R[i, k], wanted[i, k], S[i], A[i])
                if matrix == "R"
                else Availability(*shared, A[i, k], wanted[i, k], right[0][:, k].copy())
            )
            yield WrongCell(probe.title, iteration, matrix, i, k, float(found[i, k]), worked)


def _report(calls: list[Call], first: dict[str, tuple[WrongCell, Arguments]]) -> Report:
    if not first:
        return Report(ok=True, responsibilities_ok=True)
    changes = {
        "R": [(call.R, call.new_R, call.damping) for call in calls],
        "A": [(call.A, call.new_A, call.damping) for call in calls],
    }
    unwritten = [matrix for matrix in "RA" if _is_unwritten(changes[matrix])]
    wrong = [matrix for matrix in first if matrix not in unwritten]
    if not wrong or "R" in unwritten:
        return Report(responsibilities_ok="R" not in first, unwritten=unwritten[0])
    cell, arguments = first[wrong[0]]
    with np.errstate(all="ignore"):
        found = diagnose(calls, [matrix for matrix in "RA" if matrix not in unwritten])
    made = {mistake.name: mistake for matrix in wrong for mistake in found.get(matrix, ())}
    return Report(
        responsibilities_ok="R" not in first,
        cell=cell,
        arguments=arguments,
        made=list(made.values()) if found.get(cell.matrix) else [],
        unexplained=[matrix for matrix in wrong if matrix not in found],
        unwritten="".join(unwritten),
    )


def _is_unwritten(changes: list[tuple[Floats, Floats, float]]) -> bool:
    """Is the matrix only ever handed back, zeroed, or damped towards zero, as in a skeleton?"""
    return all(
        any(np.allclose(new, share * old) for share in (1, 0, damping, 1 - damping))
        for old, new, damping in changes
    )

"""Finds the fewest mistakes that reproduce every one of a student's numbers."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from aplab.engine.arrays import Flags, Floats, Indices

from . import mistakes as m
from .mistakes import Call, Made, Mistake

TOLERANCE = 1e-5  # of the largest similarity, which leaves room for float32

Choices = tuple[tuple[Mistake, ...], ...]  # at most one mistake is made from each inner tuple

IN_RESPONSIBILITY: Choices = (
    (m.MAX_INCLUDES_K, m.BY_VALUE),
    (m.MAX_WITHOUT_I,),
    (m.MAX_DOWN_COLUMN, m.MAX_DOWN_COLUMN_WITHOUT_K, m.MAX_ALONG_ROW_K),
    (m.SIMILARITY_ALONE, m.FROM_NEW_A),
    (m.MAX_FROM_ZERO, m.OWN_OFFER, m.RIVAL_ADDED, m.NO_RIVAL),
)
IN_AVAILABILITY: Choices = (
    (m.POSITIVE_CASE_AGAIN, m.CASE_TWICE, m.NO_CASE, m.ONLY_POSITIVE_CASE),
    (m.MAX_FOR_MIN, m.NO_CAP),
    (m.OWN_VOTE, m.BY_VALUE),
    (m.SUM_ALONG_ROW_K, m.SUM_ALONG_ROW_I, m.R_TRANSPOSED, m.AXES_SWAPPED),
    (m.FROM_OLD_R, m.FROM_UNDAMPED_R),
    (m.NEGATIVE_VOTES, m.NO_VOTES),
)
IN_SELF_AVAILABILITY: Choices = (
    (m.SELF_WITH_CASE, m.SELF_WITH_POSITIVE_CASE),
    (m.SELF_CAPPED,),
    (m.SUM_ALONG_ROW_K,),
    (m.FROM_OLD_R, m.FROM_UNDAMPED_R),
    (m.NEGATIVE_VOTES,),
)
IN_DAMPING: Choices = (
    (m.DAMPING_REVERSED, m.NO_DAMPING, m.OLD_DROPPED, m.ALWAYS_HALF),
    (m.INTEGER_RESULT,),
    (m.INTEGER_SCRATCH,),
)


class Part(NamedTuple):
    """The diagonal of R or A, or the rest of it. Code often treats the two differently."""

    matrix: str
    is_diagonal: bool
    formula: Callable[[Call, Indices, Indices, Made], Floats]
    choices: Choices

    def cells(self, call: Call) -> tuple[Indices, Indices]:
        i, k = np.nonzero(np.eye(call.S.shape[-1]) == self.is_diagonal)
        return i, k

    def undamped(self, call: Call, made: Made) -> Floats:
        return self.formula(call, *self.cells(call), made)

    def agrees(self, call: Call, undamped: Floats, made: Made) -> Flags:
        """Cell by cell: does damping these values, with these mistakes, give the student's?"""
        i, k = self.cells(call)
        old, theirs = (call.R, call.new_R) if self.matrix == "R" else (call.A, call.new_A)
        old, theirs, margin = old[..., i, k], theirs[..., i, k], tolerance(call.S)
        low, high = (m.damped(old, undamped, call.damping, made, r) for r in (-margin, margin))
        return (np.abs(low - theirs) <= margin) | (np.abs(high - theirs) <= margin)

    def is_reproduced(self, calls: Sequence[Call], made: Made) -> bool:
        return all(self.agrees(call, self.undamped(call, made), made).all() for call in calls)


PARTS = (
    Part("R", False, m.responsibility, IN_RESPONSIBILITY),
    Part("R", True, m.responsibility, IN_RESPONSIBILITY),
    Part("A", True, m.availability, IN_SELF_AVAILABILITY),  # first, since no cap hides its sum
    Part("A", False, m.availability, IN_AVAILABILITY),
)


def tolerance(S: Floats) -> float:
    return TOLERANCE * float(np.abs(S).max())


def diagnose(calls: Sequence[Call], matrices: Sequence[str]) -> dict[str, list[Mistake]]:
    """The mistakes in each matrix. One that no set of mistakes reproduces is left out."""
    found: dict[str, list[Mistake]] = {matrix: [] for matrix in matrices}
    for part in PARTS:
        if part.matrix not in found:
            continue
        known = {mistake.name for made in found.values() for mistake in made}
        fitting = (
            made for made in _suspects(calls, part, known) if part.is_reproduced(calls, made)
        )
        if (made := next(fitting, None)) is None:
            del found[part.matrix]
            continue
        found[part.matrix] += made
        for call in calls if part.matrix == "R" else ():
            call.undamped_R[:, *part.cells(call)] = part.undamped(call, made)
    return found


def _suspects(calls: Sequence[Call], part: Part, known: set[str]) -> Iterator[Made]:
    """The sets of mistakes that fit one call, the simplest first."""
    yield ()
    call = _most_wrong(calls, part)
    formulas = _combinations(part.choices)
    undamped = np.array([part.undamped(call, made) for made in formulas])
    fitting = [
        formulas[index] + damping
        for damping in _combinations(IN_DAMPING)
        for index in np.flatnonzero(part.agrees(call, undamped, damping).all(axis=-1))
    ]
    yield from sorted(fitting, key=lambda made: (len({x.name for x in made} - known), len(made)))


def _most_wrong(calls: Sequence[Call], part: Part) -> Call:
    """The single call with the most wrong cells, and of those the latest."""
    _, iteration, probe = max(
        (count, iteration, probe)
        for probe, call in enumerate(calls)
        for iteration, count in enumerate((~part.agrees(call, part.undamped(call, ()), ())).sum(1))
    )
    S, R, A, damping, *results = calls[probe]
    return Call(S[iteration], R[iteration], A[iteration], damping, *(x[iteration] for x in results))


def _combinations(choices: Choices) -> list[tuple[Mistake, ...]]:
    picks = product(*((None, *alternatives) for alternatives in choices))
    return [tuple(filter(None, picked)) for picked in picks]

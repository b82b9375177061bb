"""The operands of an explanation as bars on one axis, for the Why? tab."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup

from aplab.engine.explain import Availability

MOST_PAYMENTS = 4


class Axis:
    """From the lowest to the highest of some values and zero."""

    def __init__(self, values: Iterable[float]) -> None:
        finite = [0.0, *(float(value) for value in values if math.isfinite(value))]
        self._low, self._span = min(finite), max(finite) - min(finite) or 1

    def bar(self, start: float, end: float, kind: str) -> Markup:
        if not math.isfinite(start + end):
            return Markup()
        left, width = (min(start, end) - self._low) / self._span, abs(end - start) / self._span
        return Markup(f'<i class="{kind}" style="left:{left:.1%};width:{width:.1%}"></i>')


class Payment(NamedTuple):
    voter: int | None  # None for all the rest together
    start: float
    vote: float


def payments(why: Availability) -> list[Payment]:
    """The votes, each starting where the last one left the candidate's own case."""
    voters, total = why.supporters.tolist(), 0.0 if why.i == why.k else float(why.r[why.k])
    named = MOST_PAYMENTS + (len(voters) == MOST_PAYMENTS + 1)  # "1 more" would save no row
    rows = []
    for voter in voters[:named]:
        rows.append(Payment(voter, total, float(why.r[voter])))
        total += rows[-1].vote
    rest = [Payment(None, total, float(why.r[voters[named:]].sum()))] if voters[named:] else []
    return rows + rest

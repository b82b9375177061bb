"""The Why? tab: the selected message's formula, operands and arithmetic."""

from collections.abc import Sequence

from aplab.engine.explain import Availability, Decision, Responsibility

from .markup import html
from .moment import Moment

ROWS = 4
ROWS_IN_FULL = 6  # a small example is shown whole
VOTES, VOTES_WITH_NAMES = 10, 5


def why(moment: Moment, is_secret: bool) -> str:
    explanation, view = moment.explanation, moment.view
    if explanation is None:
        return html("why_overview", moment=moment, phase=moment.phase, secret=is_secret)
    shared = {"e": explanation, "names": moment.names, "secret": is_secret, "view": view}
    if isinstance(explanation, Responsibility):
        rows = _excerpt(moment, explanation.ranking.tolist(), explanation.k, is_secret)
        return html("why_responsibility", rows=rows, rival=explanation.rival, **shared)
    if isinstance(explanation, Availability):
        voters = explanation.voters.tolist()
        count = VOTES if max(map(len, moment.names)) <= 2 else VOTES_WITH_NAMES
        rows = _with(voters[:count], explanation.i, voters)
        hidden = [voter for voter in explanation.supporters.tolist() if voter not in rows]
        rest = float(explanation.r[hidden].sum())
        return html(
            "why_availability", rows=rows, left=len(voters) - len(rows), rest=rest, **shared
        )
    assert isinstance(explanation, Decision)
    rows = _excerpt(moment, explanation.ranking.tolist(), explanation.i, is_secret)
    if view.candidate is not None and view.candidate not in rows:
        rows = [*[k for k in rows if k != explanation.i][: ROWS - 2], explanation.i, view.candidate]
    return html("why_decision", rows=rows, winner=explanation.winner, **shared)


def _excerpt(moment: Moment, ranking: list[int], needed: int, is_secret: bool) -> list[int]:
    count = ROWS_IN_FULL if len(moment.names) <= ROWS_IN_FULL else ROWS
    rows = _with(ranking[:count], needed, range(len(moment.names)))
    return sorted(rows) if is_secret else rows  # the order would be a hint


def _with(rows: list[int], needed: int, allowed: Sequence[int]) -> list[int]:
    """The rows, the last one giving way to `needed` if that is not among them."""
    if needed in rows or needed not in allowed:
        return rows
    return [*(rows[:-1] if len(rows) >= ROWS else rows), needed]

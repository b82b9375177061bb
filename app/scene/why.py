"""The Why? tab: the selected message's formula, operands and arithmetic."""

import re
from collections.abc import Sequence

from markupsafe import Markup, escape

from aplab.app.model.view import Phase
from aplab.engine.explain import Availability, Decision, Responsibility
from aplab.engine.notation import bracketed, numbers

from .bars import Axis, payments
from .latex import decision_latex, message_latex
from .markup import filled, html
from .moment import Moment

ROWS = 4
ROWS_IN_FULL = 6  # a small example is shown whole
VOTES, VOTES_WITH_NAMES = 10, 5
NAMED_RUNNERS, LINE_HEIGHT = 4, 0.1


def why(moment: Moment, is_secret: bool) -> str:
    e = moment.explanation
    if e is None:
        runners = _runners(moment) if moment.phase is Phase.DECISION else []
        return html("why_overview", moment=moment, runners=runners, secret=is_secret)
    if isinstance(e, Decision):
        return _decision(moment, e, is_secret)
    shared = {"e": e, "names": moment.names, "secret": is_secret}
    if isinstance(e, Responsibility):
        return html("why_responsibility", **shared, **_offers(moment, e, is_secret))
    return html("why_availability", **shared, **_votes(moment, e))


def _decision(moment: Moment, e: Decision, is_secret: bool) -> str:
    names, i, winner, candidate = moment.names, e.i, e.winner, moment.view.candidate or 0
    rows = _excerpt(moment, e.ranking[:ROWS_IN_FULL].tolist(), i, is_secret)
    if candidate not in rows:
        rows = [*[k for k in rows if k != i][: ROWS - 2], *dict.fromkeys([i, candidate])]
    terms, totals = e.terms(rows), list(map(e.total, rows))
    axis, roles = Axis(totals), {candidate: "chosen", winner: "winner"}
    zero, table = axis.bar(0, 0, "cap"), []
    for (k, a, r, total), length in zip(terms, totals, strict=True):
        bar = axis.bar(0, length, "d" if k == winner else "s")
        blanks = {"a": a, "r": r, "total": total, "bar": bar, "zero": zero}
        who = {"k": k, "name": names[k], "role": roles.get(k, ""), "is_itself": k == i}
        table.append(filled("why_candidate", blanks, **who, secret=is_secret))
    ring = [e.a.item(i), e.total(winner), e.r.item(i), moment.now.support_needed.item(i)]
    received, best, own, needed = numbers(ring, e.decimals)
    blanks = {
        "latex": escape(decision_latex(e, terms)),
        "rows": "\n".join(table),
        "verdict": escape(e.verdict),
        "received": received,
        "best": best,
        "own": bracketed(own),
        "needed": needed,
        "share": moment.percentage(i),
    }
    who = {"me": names[i], "candidate": names[candidate], "is_exemplar": winner == i}
    return filled("why_decision", blanks, **who, secret=is_secret)


def _offers(moment: Moment, e: Responsibility, is_secret: bool) -> dict[str, object]:
    rows, rival = _excerpt(moment, e.ranking.tolist(), e.k, is_secret), e.rival
    terms = {e.cell("s", e.i, e.k): e.k}
    terms |= {} if rival is None else {e.cell(symbol, e.i, rival): rival for symbol in "as"}
    return {
        "rows": rows,
        "rival": rival,
        "axis": Axis([*e.s[rows], *(e.a[k] + e.s[k] for k in rows if k != e.k)]),
        "terms": _pointing(e.with_names, terms),
        "latex": message_latex(e, "r"),
    }


def _votes(moment: Moment, e: Availability) -> dict[str, object]:
    voters, paid = e.voters.tolist(), payments(e)
    rows = _with(
        voters[: VOTES if max(map(len, moment.names)) <= 2 else VOTES_WITH_NAMES], e.i, voters
    )
    terms = {e.cell("r", point, e.k): point for point in (e.k, *e.supporters[:2].tolist())}
    return {
        "rows": rows,
        "left": len(voters) - len(rows),
        "payments": paid,
        "axis": Axis([e.uncapped, *(payment.start for payment in paid)]),
        "terms": _pointing(e.with_names, terms),
        "latex": message_latex(e, "a"),
    }


def _pointing(text: str, terms: dict[str, int]) -> Markup:
    """Each term says which point it is about, so that pointing at one lights up the other."""
    pieces = re.split(f"({'|'.join(map(re.escape, terms))})", text)
    marked = Markup('<span data-point="{}">{}</span>')
    return Markup().join(marked.format(terms[p], p) if p in terms else p for p in pieces)


def _runners(moment: Moment) -> list[tuple[float, list[int]]]:
    """Who is named beside the race, and at what height. Neighbours share a line."""
    groups = [(1.0, moment.clustering.exemplars.tolist())] if moment.backing.max() == 1 else []
    for k in moment.contenders[:NAMED_RUNNERS].tolist():
        share = float(moment.backing[k])
        if groups and groups[-1][0] < 1 and groups[-1][0] - share < LINE_HEIGHT:
            groups[-1][1].append(k)
        else:
            groups.append((min(share, groups[-1][0] - LINE_HEIGHT) if groups else share, [k]))
    return groups if moment.shows_messages else []


def _excerpt(moment: Moment, ranking: list[int], needed: int, is_secret: bool) -> list[int]:
    count = ROWS_IN_FULL if len(moment.names) <= ROWS_IN_FULL else ROWS
    rows = _with(ranking[:count], needed, range(len(moment.names)))
    return sorted(rows) if is_secret else rows  # the order would be a hint


def _with(rows: list[int], needed: int, allowed: Sequence[int]) -> list[int]:
    """The rows, the last one giving way to `needed` if that is not among them."""
    if needed in rows or needed not in allowed:
        return rows
    return [*(rows[:-1] if len(rows) >= ROWS else rows), needed]

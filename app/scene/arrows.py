"""Which messages are drawn, and how boldly."""

from operator import add
from typing import NamedTuple

import numpy as np

from aplab.app.model.view import Phase
from aplab.engine import Status
from aplab.engine.arrays import Floats, Indices
from aplab.engine.explain import Availability, Decision, Responsibility

from .moment import Moment
from .routes import FADED, PLAIN, RELATED, SELECTED, Picked, Routes, routes
from .stage import Columns
from .steady import choices, steady

MOST_SENDERS = 150  # beyond this, only evenly spaced points show their arrows
TWO_EACH_UP_TO = 40
MOST_SELECTED = 30
SWINGING = (Status.OSCILLATING, Status.DID_NOT_CONVERGE)
COLUMNS = ("cx", "cy", "x1", "y1", "angle", "width", "alpha", "head")


class Arrows(NamedTuple):
    routes: Routes
    values: list[str]  # as written
    sources: dict[str, Columns]


def arrows(moment: Moment) -> Arrows:
    ways, stakes = _shown(moment, *_picked(moment)), moment.run.stakes
    r, a = moment.now.r[ways.r_cells], moment.now.a[ways.a_cells]
    # From 0 to 1, on a scale that holds still for the whole run. An availability of zero is full.
    votes, debts = np.maximum(r, 0), np.minimum(a, 0)  # a student's own a may be above zero
    strength = np.concatenate([np.tanh(votes / stakes) ** 0.6, stakes / (stakes - 6 * debts)])
    return _drawn(moment, ways, strength, moment.numbers(np.concatenate([r, a])))


def blank_arrows(moment: Moment) -> Arrows:
    """The selected message among its like, with nothing that tells their values."""
    ways = _shown(moment, *_around_selection(moment))
    return _drawn(moment, ways, np.full(len(ways.cells), 0.25), ["?"] * len(ways.cells))


def _shown(moment: Moment, r: Picked, a: Picked) -> Routes:
    view = moment.view
    return routes(
        moment, r if view.show_responsibility else {}, a if view.show_availability else {}
    )


def what_is_drawn(moment: Moment) -> str:
    """For the legend, which has to say what is left out."""
    count = len(moment.names)
    if not moment.shows_messages:
        return "Lines join points to exemplars"
    if moment.view.selection:
        return "Other points’ arrows are faded"
    if moment.phase is Phase.DECISION:
        text = "Only each point’s main arrows"
    else:
        text = f"Only each point’s best {'two arrows' if count <= TWO_EACH_UP_TO else 'arrow'}"
    return text if _stride(count) == 1 else f"Arrows for 1 point in {_stride(count)}, best only"


def _stride(count: int) -> int:
    return -(-count // MOST_SENDERS)


def _picked(moment: Moment) -> tuple[Picked, Picked]:
    if moment.iteration == 0 or not moment.shows_messages:
        return {}, {}
    why = moment.explanation
    r, a = _main_arrows(moment, PLAIN if why is None else FADED)
    if isinstance(why, Availability):
        r = r | {(voter, why.k): RELATED for voter in why.supporters[:MOST_SELECTED].tolist()}
    elif isinstance(why, Decision):
        pairs = {(why.i, k): RELATED / 2 for k in why.ranking[:5].tolist()}
        pairs |= {(why.i, why.winner): RELATED, moment.view.selection or (0, 0): SELECTED}
        if moment.view.candidate == why.i:
            pairs[why.i, why.winner] = SELECTED
        r, a = r | pairs, a | pairs
    around_r, around_a = _around_selection(moment)
    return r | around_r, a | around_a


def _main_arrows(moment: Moment, emphasis: float) -> tuple[Picked, Picked]:
    now = moment.now
    if moment.phase is Phase.DECISION:
        senders, to_choices, is_everyone_alone = _to_choices(moment, emphasis)
        # In a swinging run all may choose themselves, while their votes come and go.
        if is_everyone_alone or moment.status in SWINGING:
            sent = now.r[leaders := senders[now.choices[senders] == senders]]
            votes = _best_candidates(np.where(sent > 0, sent, -np.inf), leaders, 1)
            to_choices = to_choices | dict.fromkeys(votes, emphasis)
        return to_choices, to_choices
    senders, each = _senders(moment), 2 if len(moment.names) <= TWO_EACH_UP_TO else 1
    if moment.phase is Phase.RESPONSIBILITY:
        return dict.fromkeys(_best_candidates(now.r[senders], senders, each), emphasis), {}
    offers = now.a[senders] + now.s[senders]
    return {}, dict.fromkeys(_best_candidates(offers, senders, each), emphasis)


def _senders(moment: Moment) -> Indices:
    return np.arange(0, len(moment.names), _stride(len(moment.names)))


@steady(choices)
def _to_choices(moment: Moment, emphasis: float) -> tuple[Indices, Picked, bool]:
    """The senders, the arrows to their choices, and whether every point has chosen itself."""
    senders, record = _senders(moment), moment.run.history.records[moment.iteration]
    pairs = zip(senders.tolist(), record.choices[senders].tolist(), strict=True)
    return senders, dict.fromkeys(pairs, emphasis), bool(record.is_exemplar.all())


def _around_selection(moment: Moment) -> tuple[Picked, Picked]:
    why = moment.explanation
    if isinstance(why, Responsibility):
        others = {(why.i, k): RELATED for k in why.ranking[:MOST_SELECTED].tolist()}
        return others | {(why.i, why.k): SELECTED}, {}
    if isinstance(why, Availability):
        others = {(i, why.k): RELATED / 3 for i in why.voters[:MOST_SELECTED].tolist()}
        return {}, others | {(why.i, why.k): SELECTED}
    return {}, {}


def _best_candidates(scores: Floats, senders: Indices, each: int) -> list[tuple[int, int]]:
    rows = np.arange(len(senders))
    scores[rows, senders] = -np.inf
    pairs: list[tuple[int, int]] = []
    for _ in range(each):
        best = scores.argmax(axis=1)
        linked = scores[rows, best] > -np.inf
        pairs += zip(senders[linked].tolist(), best[linked].tolist(), strict=True)
        scores[rows, best] = -np.inf
    return pairs


def _drawn(moment: Moment, ways: Routes, strength: Floats, values: list[str]) -> Arrows:
    size = max(0.35, moment.stage.radius / 11.5)
    width = size * (ways.thinnest + ways.widening * strength)
    head = 5 * size + 1.5 * width
    alpha = np.maximum(ways.is_selected, ways.emphasis * np.minimum(0.45 + 2 * strength, 1))
    columns = np.concatenate([*ways.ending_in(head), (width, alpha, head)]).round(2)
    tips = list(map(add, ways.cells, values))
    sources: dict[str, Columns] = {
        kind: dict(zip(COLUMNS, columns[:, rows].tolist(), strict=True), **fixed, tip=tips[rows])
        for kind, (rows, fixed) in ways.kinds.items()
    }
    return Arrows(ways, values, sources)

"""Which messages are drawn, and the curves that stand for them."""

from typing import NamedTuple

import numpy as np

from aplab.app.model.view import Phase
from aplab.engine import Status
from aplab.engine.arrays import Flags, Floats, Indices
from aplab.engine.explain import Availability, Decision, Responsibility

from .moment import Moment
from .stage import Columns, table

MOST_SENDERS = 150  # beyond this, only evenly spaced points show their arrows
TWO_EACH_UP_TO = 40
MOST_SELECTED = 30
FADED, RELATED, PLAIN, SELECTED = 0.13, 0.6, 0.9, 1.0
SWINGING = (Status.OSCILLATING, Status.DID_NOT_CONVERGE)

ARROW_COLUMNS = ("x0", "y0", "cx", "cy", "x1", "y1", "width", "alpha", "angle", "head")
Picked = dict[tuple[int, int], float]  # (i, k) → emphasis


class Kind(NamedTuple):
    symbol: str
    bend: float  # the two kinds differ, so that no two arrows ever share a curve
    widest: float


RESPONSIBILITY, AVAILABILITY = Kind("r", 0.24, 7), Kind("a", 0.36, 2)


def arrows(moment: Moment) -> dict[str, Columns]:
    return _both(moment, *_picked(moment), has_values=True)


def blank_arrows(moment: Moment) -> dict[str, Columns]:
    """The selected message among its like, with nothing that tells their values."""
    return _both(moment, *_around_selection(moment), has_values=False)


def _both(moment: Moment, r: Picked, a: Picked, has_values: bool) -> dict[str, Columns]:
    r, a = r if moment.view.show_responsibility else {}, a if moment.view.show_availability else {}
    return {
        "responsibility": _drawn(moment, RESPONSIBILITY, r, has_values),
        "availability": _drawn(moment, AVAILABILITY, a, has_values),
    }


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
    why, now = moment.explanation, moment.now
    senders = np.arange(0, len(moment.names), _stride(len(moment.names)))
    each = 2 if len(moment.names) <= TWO_EACH_UP_TO else 1
    emphasis = PLAIN if why is None else FADED
    r: Picked = {}
    a: Picked = {}
    if moment.phase is Phase.RESPONSIBILITY:
        r = dict.fromkeys(_best_candidates(now.r[senders], senders, each), emphasis)
    elif moment.phase is Phase.AVAILABILITY:
        a = dict.fromkeys(
            _best_candidates(now.a[senders] + now.s[senders], senders, each), emphasis
        )
    else:
        chosen = zip(senders.tolist(), now.choices[senders].tolist(), strict=True)
        # In a swinging run all may choose themselves, while their votes come and go.
        is_swinging = moment.status in SWINGING or len(now.exemplars) == len(moment.names)
        leaders = senders[(now.choices[senders] == senders) & is_swinging]
        sent = now.r[leaders]
        votes = _best_candidates(np.where(sent > 0, sent, -np.inf), leaders, 1)
        r = dict.fromkeys([*chosen, *votes], emphasis)
        a = dict(r)

    if isinstance(why, Availability):
        r |= {(voter, why.k): RELATED for voter in why.supporters[:MOST_SELECTED].tolist()}
    elif isinstance(why, Decision):
        pairs = {(why.i, k): RELATED / 2 for k in why.ranking[:5].tolist()}
        pairs |= {(why.i, why.winner): RELATED, moment.view.selection or (0, 0): SELECTED}
        if moment.view.candidate == why.i:
            pairs[why.i, why.winner] = SELECTED
        r, a = r | pairs, a | pairs
    around_r, around_a = _around_selection(moment)
    return r | around_r, a | around_a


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


def _drawn(moment: Moment, kind: Kind, picked: Picked, has_values: bool) -> Columns:
    pairs = [pair for pair in picked if pair[0] != pair[1]]
    if not pairs:
        return table((*ARROW_COLUMNS, "i", "k", "tip"), [])
    i, k = np.array(pairs).T
    emphasis = np.array([picked[pair] for pair in pairs])
    values = (moment.now.r if kind is RESPONSIBILITY else moment.now.a)[i, k]
    strength = _strength(moment, kind, values) if has_values else np.full(len(i), 0.25)
    is_selected = emphasis == SELECTED
    size = max(0.35, moment.stage.radius / 11.5)
    width = size * (0.9 + 1.6 * is_selected + kind.widest * strength)
    head = 5 * size + 1.5 * width
    alpha = np.where(is_selected, 1.0, emphasis * np.minimum(0.45 + 2 * strength, 1))
    start, end = (i, k) if kind is RESPONSIBILITY else (k, i)
    *curve, angle = _curves(moment, start, end, kind.bend, head, is_selected)
    names = moment.names
    shown = map(moment.number, values.tolist()) if has_values else ["?"] * len(i)
    tips = [
        f"{kind.symbol}({names[point]},{names[candidate]}) = {value}"
        for (point, candidate), value in zip(pairs, shown, strict=True)
    ]
    columns = np.array([*curve, width, alpha, angle, head]).round(2)
    return {**dict(zip(ARROW_COLUMNS, columns, strict=True)), "i": i, "k": k, "tip": tips}


def _strength(moment: Moment, kind: Kind, values: Floats) -> Floats:
    """From 0 to 1, on a scale that holds still for the whole run."""
    stakes = moment.run.stakes
    if kind is AVAILABILITY:  # at most zero, and zero means fully available
        return 1 / (1 - 6 * values / stakes)
    strength: Floats = np.tanh(values.clip(0) / stakes) ** 0.6
    return strength


def _curves(
    moment: Moment, start: Indices, end: Indices, bend: float, head: Floats, is_selected: Flags
) -> tuple[Floats, ...]:
    """Quadratic curves that bend to their right and stop short of the markers."""
    spot = moment.stage.xy @ np.array([1, 1j])  # as complex numbers, a turn is a product
    radius = moment.reach + 0.5
    p, q = spot[start], spot[end]
    span = np.maximum(np.abs(q - p), 1e-6)
    # Between close neighbours only a wide arc leaves anything to see.
    close = np.where(is_selected, 10, 7) * moment.stage.radius
    detour = np.minimum(4 * (close - span), np.where(is_selected, 6, 4) * span)
    swing = np.maximum(np.clip(90, 0.6 * span, 1.5 * span), detour)
    control = (p + q) / 2 - 1j * (q - p) / span * bend * swing
    length = 2 * np.abs(control - p) + 1e-6
    t0 = np.minimum(radius[start] / length, 0.4)
    t1 = np.maximum(1 - (radius[end] + 0.6 * head) / length, t0 + 0.02)

    def blossom(s: Floats, t: Floats) -> Floats:
        """At s = t a point of the curve; otherwise the control point of the piece between."""
        value: Floats = (1 - s) * (1 - t) * p + (s + t - 2 * s * t) * control + s * t * q
        return value

    first, middle, last = blossom(t0, t0), blossom(t0, t1), blossom(t1, t1)
    angle = np.angle(last - middle) - np.pi / 2
    return first.real, first.imag, middle.real, middle.imag, last.real, last.imag, angle

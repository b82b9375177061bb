"""The wrong numbers that the usual slips lead to, each with the hint that it deserves."""

import math
from collections.abc import Iterator

import numpy as np

from aplab.engine.checking import mistakes as m
from aplab.engine.explain import Explainer
from aplab.engine.notation import significant

from .probe import Probe
from .quantities import measured, parsed

Slips = Iterator[tuple[float, str]]
Usual = list[tuple[m.Mistake, ...]]  # those made by hand; the first of each set gives the hint

IN_RESPONSIBILITY: Usual = [
    (m.MAX_WITHOUT_I,),
    (m.SIMILARITY_ALONE,),
    (m.MAX_INCLUDES_K,),
    (m.OWN_OFFER,),
    (m.RIVAL_ADDED,),
    (m.NO_RIVAL,),
]
IN_AVAILABILITY: Usual = [
    (m.NO_CAP,),
    (m.NEGATIVE_VOTES,),
    (m.OWN_VOTE,),
    (m.OWN_VOTE, m.NO_CAP),
    (m.NO_CASE, m.NO_CAP),
    (m.NO_VOTES, m.NO_CAP),
]
IN_SELF_AVAILABILITY: Usual = [(m.NEGATIVE_VOTES,), (m.SELF_WITH_CASE,), (m.SELF_CAPPED,)]


def slips(probe: Probe, reference: str) -> Slips:
    """The likeliest first. A slip may happen to give the right answer."""
    name, points = parsed(probe, reference)
    right = float(measured(probe, reference))
    if name in ("r", "raw_r", "a", "raw_a"):
        yield from _of_message(probe.explainer, name[-1], points[0], points[1], name in ("r", "a"))
    elif name == "s" and right < 0 and _is_squared_distance(probe):
        for sign in (-1, 1):
            yield sign * math.sqrt(-right), "Square the distance, then put a minus in front."
    elif name == "picks_net":
        yield probe.picked.closeness, "That is the members’ part. Add each exemplar’s preference."
        yield probe.picked.price, "That is the price. Add each member’s similarity to its exemplar."
    elif name == "messages":
        yield right / 2, "That counts one kind of message. There are two."
    yield -right, "The size is right. Check the sign."


def _is_squared_distance(probe: Probe) -> bool:
    return probe.run.dataset.points is not None and probe.run.settings.metric == "sqeuclidean"


def _of_message(explainer: Explainer, symbol: str, i: int, k: int, is_damped: bool) -> Slips:
    before, after, damping = explainer.before, explainer.after, explainer.damping
    call = m.Call(after.S, before.R, before.A, damping, after.R, after.A, after.R)
    if symbol == "r":
        formula, old, usual = m.responsibility, before.R, IN_RESPONSIBILITY
    else:
        formula, old = m.availability, before.A
        usual = IN_SELF_AVAILABILITY if i == k else IN_AVAILABILITY
    rule = f"{significant(damping)} × old + {significant(1 - damping)} × new"

    def slip(*made: m.Mistake, then: str = "") -> tuple[float, str]:
        with np.errstate(invalid="ignore"):  # missing links
            new = formula(call, np.array([i]), np.array([k]), made)
            value = m.damped(old[i, k], new, damping, made)
        words = made[0].hint.format(i=explainer.names[i], k=explainer.names[k], rule=rule)
        return value.item(), words + then

    if is_damped:
        yield slip(m.NO_DAMPING)
        yield from (slip(*made) for made in [*usual, (m.OLD_DROPPED,), (m.DAMPING_REVERSED,)])
    then = " Then damp the result." if is_damped else ""
    yield from (slip(*made, m.NO_DAMPING, then=then) for made in usual)
    if not is_damped:
        value = (after.R if symbol == "r" else after.A)[i, k]
        yield value, "That is the damped value. Give the one before damping."

"""The wrong numbers that the usual slips lead to, each with the hint that it deserves."""

import math
from collections.abc import Iterator

import numpy as np

from aplab.engine.arrays import Floats
from aplab.engine.explain import Availability, Message, Responsibility
from aplab.engine.notation import significant

from .probe import Probe
from .quantities import measured, parsed

Slips = Iterator[tuple[float, str]]


def slips(probe: Probe, reference: str) -> Slips:
    """The likeliest first. A slip may happen to give the right answer."""
    name, points = parsed(probe, reference)
    right, is_damped = float(measured(probe, reference)), name in ("r", "a")
    if name in ("r", "raw_r"):
        responsibility = probe.explainer.responsibility(*points)
        yield from _of_message(responsibility, _of_responsibility(responsibility), is_damped)
    elif name in ("a", "raw_a"):
        availability = probe.explainer.availability(*points)
        yield from _of_message(availability, _of_availability(availability), is_damped)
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


def _of_message(message: Message, raw_slips: Slips, is_damped: bool) -> Slips:
    kept, taken = message.damping, 1 - message.damping
    rule = f"{significant(kept)} × old + {significant(taken)} × new"
    wrong = list(raw_slips)
    if not is_damped:
        yield from wrong
        yield message.value, "That is the damped value. Give the one before damping."
        return
    yield message.raw, f"Right so far, but you forgot the damping: {rule}."
    yield from ((kept * message.old + taken * raw, hint) for raw, hint in wrong)
    yield taken * message.raw, f"Damping also keeps part of the old message: {rule}."
    yield taken * message.old + kept * message.raw, f"The weights are swapped. Use {rule}."
    yield from ((raw, f"{hint} Then damp the result.") for raw, hint in wrong)


def _of_responsibility(message: Responsibility) -> Slips:
    i, k, offers = message.i, message.k, message.a + message.s
    me, candidate, own = message.names[i], message.names[k], float(message.s[k])

    def best(values: Floats, *left_out: int) -> float:
        return float(np.delete(values, left_out).max(initial=-np.inf))

    yield (
        own - best(offers, i, k),
        f"You left {me} out of the rivals. It can be its own exemplar, so its own row counts too.",
    )
    yield (
        own - best(message.s, k),
        "You used the rival’s similarity alone. Its offer is availability plus similarity, a + s.",
    )
    yield own - float(offers.max()), f"{candidate} is not its own rival. Take the best of the rest."
    yield (
        float(offers[k]) - message.rival_offer,
        f"Start from {message.cell('s', i, k)} alone: only the rival’s offer includes a.",
    )
    yield own + message.rival_offer, "Subtract the rival’s offer. Minus a negative number is plus."
    yield own, "That is the similarity. Now subtract the best rival’s offer."


def _of_availability(message: Availability) -> Slips:
    i, k, r = message.i, message.k, message.r
    me, candidate = message.names[i], message.names[k]
    every_vote = float(np.delete(r, [i, k]).sum())
    negative = "You added negative values too. Only positive responsibilities count as votes."
    own_case = message.cell("r", k, k)
    if i == k:
        yield every_vote, negative
        yield message.support + float(r[k]), f"Leave {own_case} out: this is only the votes."
        yield 0.0, f"{candidate}’s message to itself has no cap. Add up the positive votes."
        return
    yield message.uncapped, "You forgot the cap: min(0, …) never lets it rise above zero."
    yield min(0.0, float(r[k]) + every_vote), negative
    with_own_vote = message.uncapped + max(0.0, float(r[i]))
    own_vote = f"You counted {me}’s own vote. {candidate} tells {me} only what the others think."
    yield min(0.0, with_own_vote), own_vote
    yield with_own_vote, own_vote
    yield message.support, f"Those are the votes. Add them to {candidate}’s own case, {own_case}."
    yield float(r[k]), f"That is only {own_case}. Add the positive votes of the others."

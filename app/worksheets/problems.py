"""Small problems to work by hand. Each follows one point and one candidate into iteration 2."""

import math
from collections.abc import Iterator
from itertools import combinations
from random import Random
from typing import NamedTuple

import numpy as np

from aplab.app.data.dataset import Dataset, column_names
from aplab.app.data.settings import Settings, Similarities
from aplab.app.model.setup import Setup
from aplab.engine import Clustering, Problem
from aplab.engine.arrays import Floats
from aplab.engine.decision import from_exemplars
from aplab.engine.explain import Availability, Decision, Responsibility
from aplab.engine.notation import letter_names

NAMES = letter_names(6)
WIDTH, HEIGHT = 10, 6
# Squares of one colour on a chessboard have even similarities, which halve to whole numbers.
PLACES = [(x, y) for x in range(WIDTH + 1) for y in range(HEIGHT + 1) if (x + y) % 2 == 0]
PREFERENCES = range(-50, -18, 2)
DAMPING = 0.5
CLEAR_LEAD = 4  # in net similarity, of the best exemplars over the next best

Point = tuple[int, int]


class Sheet(NamedTuple):
    setup: Setup
    S: Floats
    responsibility: Responsibility
    availability: Availability
    decision: Decision
    next_responsibility: Responsibility  # in iteration 2, where old messages are no longer zero
    result: Clustering
    runner_up: Clustering


def sheets(seed: int) -> Iterator[Sheet]:
    """One after another, so that asking for more leaves the earlier ones as they were."""
    random, seen = Random(str(seed)), set()  # as a number, −1 would be the same seed as 1
    while True:
        points = sorted(random.sample(PLACES, len(NAMES)))
        rows = [[(x - u) ** 2 + (y - v) ** 2 for u, v in points] for x, y in points]
        preference = random.choice(PREFERENCES)
        if any(len({*row, -preference}) <= len(row) for row in rows):
            continue  # some point has two options that are equally good
        if (shape := _shape(rows)) not in seen and (sheet := _sheet(points, preference, random)):
            seen.add(shape)
            yield sheet


def _shape(squared_distances: list[list[int]]) -> tuple[int, ...]:
    """What stays the same when the points are shifted, turned, mirrored, scaled or renamed."""
    values = sorted(value for row in squared_distances for value in row)
    unit = math.gcd(*values)
    return tuple(value // unit for value in values)


def _sheet(points: list[Point], preference: int, random: Random) -> Sheet | None:
    """None if some question would be trivial, or have no single answer."""
    dataset = Dataset("Worksheet", NAMES, np.array(points, dtype=float), columns=column_names(2))
    settings = Settings(float(preference), DAMPING)
    ap = Similarities(dataset, settings).start_run(settings).step()

    # The candidate has two votes, so one of them counts and the other is the point's own.
    votes = [(i, k) for i, k in np.argwhere(ap.R > 0).tolist() if ap.snapshot().votes[k] > 1]
    if not votes:
        return None
    i, k = random.choice(votes)
    first, second = ap.explain(), ap.step().explain()
    r, a, decision = first.responsibility(i, k), first.availability(i, k), first.decision(i)
    next_r = second.responsibility(i, k)
    # The cap must not hide a wrong sum, and the availabilities must change the next message.
    is_instructive = round(a.raw, 2) < 0 and round(next_r.raw - r.raw, 2) > 0
    if not is_instructive or _is_tied(decision.a + decision.r) or _is_tied(next_r.a + next_r.s):
        return None

    # A student predicts by net similarity, so the run has to end on the best.
    if not ap.run().converged:
        return None
    result = ap.clustering()
    runner_up = max(_alternatives(ap.problem, result), key=lambda other: other.net_similarity)
    if result.net_similarity - runner_up.net_similarity < CLEAR_LEAD:
        return None
    return Sheet(Setup(dataset, settings), ap.S, r, a, decision, next_r, result, runner_up)


def _is_tied(values: Floats) -> bool:
    return len(set(values.round(2))) < len(values)  # rounding removes the engine's tie-break


def _alternatives(problem: Problem, result: Clustering) -> Iterator[Clustering]:
    for count in range(1, len(problem) + 1):
        for exemplars in combinations(range(len(problem)), count):
            if list(exemplars) != result.exemplars.tolist():
                yield from_exemplars(problem, exemplars)

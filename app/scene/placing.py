"""Finds room on the stage for names and tags, so that they cover nothing."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from aplab.engine.arrays import Floats

from .stage import Stage

TEXT_SIZE = 13
SIDES = np.array([(0, -1), (0, 1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)])
OUTWARDS = SIDES / np.hypot(*SIDES.T)[:, None]
GRAZE = 25  # square pixels that a text may cover unnoticed
MISLEADING, FEW_POINTS = 2000, 40  # in a crowd, every place is near some other point
OVER_TEXT = 30  # how much worse it is to cover a text than a point
FARTHER = 300  # what standing a line off costs, in square pixels covered
ALONG_A_CURVE = np.array([((1 - t) ** 2, 2 * t * (1 - t), t**2) for t in np.linspace(0, 1, 13)])

Spot = tuple[float, float]


class Need(NamedTuple):
    """The room that a text needs beside something."""

    spot: Spot
    gap: float
    letters: int
    is_essential: bool


class Placing:
    def __init__(self, stage: Stage) -> None:
        few = stage.xy.tobytes() if len(stage.xy) <= FEW_POINTS else b""
        self._stage = few, tuple(stage.size.tolist())
        self._taken = np.empty((5, 0))  # left, bottom, right, top, and how bad it is to cover

    def avoid(self, centres: Floats, reach: Floats | float, weight: float = 1) -> None:
        boxes = centres.T - reach, centres.T + reach, np.full((1, len(centres)), weight)
        self._taken = np.concatenate([self._taken, np.concatenate(boxes)], axis=1)

    def avoid_curves(self, curves: bytes, weight: float = 1) -> None:
        """Each curve is six floats: its start, its control point and its end."""
        along = ALONG_A_CURVE @ np.frombuffer(curves).reshape(-1, 3, 2)
        self.avoid(along.reshape(-1, 2), 5, weight)

    def beside(self, need: Need) -> Spot | None:
        """The freest side of a spot. Without room a text gets none, unless it is essential."""
        places, boxes, costs = _choice_of_places(*self._stage, need)
        taken = self._taken[:, None]
        overlap = np.minimum(boxes[2:4], taken[2:4]) - np.maximum(boxes[:2], taken[:2])
        across, up = np.maximum(overlap, 0)
        covered = (across * up) @ self._taken[4] + costs
        best = int(covered.argmin())
        if covered[best] > GRAZE and not need.is_essential:
            return None
        self._taken = np.concatenate([self._taken, boxes[:, best]], axis=1)
        return places[best]


@lru_cache(maxsize=4096)
def _choice_of_places(points: bytes, size: Spot, need: Need) -> tuple[list[Spot], Floats, Floats]:
    """Where a text could stand, its box there, and what speaks against it in any frame."""
    spot, half = np.array(need.spot), np.array([3.9 * need.letters + 1, TEXT_SIZE / 2 + 0.5])
    places = spot + SIDES * half + OUTWARDS * need.gap
    if need.is_essential:  # it may stand a line farther off
        places = np.concatenate([places, places[:2] + SIDES[:2] * TEXT_SIZE])
    places = places.clip(half + 3, np.maximum(half, size - half - 3))
    costs = 2.0 * MISLEADING * (np.abs(places - spot) < half).all(axis=1)  # pushed onto it
    costs[len(SIDES) :] += FARTHER
    xy = np.frombuffer(points).reshape(-1, 2)
    if (is_own := (xy == spot).all(axis=1)).any():  # would it seem to belong to a neighbour?
        distances = np.hypot(*np.maximum(np.abs(places[:, None] - xy) - half, 0).T)
        costs += MISLEADING * (distances.min(axis=0) < distances[is_own.argmax()] - 1)
    boxes = np.array([*(places - half).T, *(places + half).T, np.full(len(places), OVER_TEXT)])
    return [(round(x, 1), round(y, 1)) for x, y in places.tolist()], boxes[..., None], costs

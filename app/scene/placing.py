"""Finds room on the stage for names and tags, so that they cover nothing."""

import numpy as np

from aplab.engine.arrays import Flags, Floats

from .stage import Stage

TEXT_SIZE = 13
SIDES = np.array([(0, -1), (0, 1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)])
OUTWARDS = SIDES / np.hypot(*SIDES.T)[:, None]
GRAZE = 25  # square pixels that a text may cover unnoticed
MISLEADING, FEW_POINTS = 2000, 40  # in a crowd, every place is near some other point
FARTHER = 300  # what standing a line off costs, in square pixels covered
ALONG_A_CURVE = np.array([((1 - t) ** 2, 2 * t * (1 - t), t**2) for t in np.linspace(0, 1, 13)])

Spot = tuple[float, float]


class Placing:
    def __init__(self, stage: Stage) -> None:
        self._xy, self._size = stage.xy, stage.size
        few = stage.xy.tolist() if len(stage.xy) <= FEW_POINTS else []
        self._points = {(x, y): point for point, (x, y) in enumerate(few)}
        self._taken = np.empty((0, 5))  # left, bottom, right, top, and how bad it is to cover

    def avoid(self, centres: Floats, reach: Floats | float, weight: float = 1) -> None:
        boxes = centres - reach, centres + reach, np.full((len(centres), 1), weight)
        self._taken = np.concatenate([self._taken, np.concatenate(boxes, axis=1)])

    def avoid_curves(self, curves: Floats, weight: float = 1) -> None:
        self.avoid((ALONG_A_CURVE @ curves).reshape(-1, 2), 5, weight)

    def beside(self, spot: Spot, gap: float, letters: int, is_essential: bool) -> Spot | None:
        """The freest side of a spot. Without room a text gets none, unless it is essential."""
        half = np.array([3.9 * letters + 1, TEXT_SIZE / 2 + 0.5])
        places = spot + SIDES * half + OUTWARDS * gap
        if is_essential:  # it may stand a line farther off
            places = np.concatenate([places, places[:2] + SIDES[:2] * TEXT_SIZE])
        places = places.clip(half + 3, np.maximum(half, self._size - half - 3))
        (x, y), (left, bottom, right, top, weight) = places.T[:, :, None], self._taken.T
        across = np.minimum(x + half[0], right) - np.maximum(x - half[0], left)
        up = np.minimum(y + half[1], top) - np.maximum(y - half[1], bottom)
        covered = (np.maximum(across, 0) * np.maximum(up, 0)) @ weight
        covered[len(SIDES) :] += FARTHER
        covered += 2 * MISLEADING * (np.abs(places - spot) < half).all(axis=1)  # pushed onto it
        covered += MISLEADING * self._is_nearer_to_another(spot, places, half)
        if covered.min() > GRAZE and not is_essential:
            return None
        place = places[covered.argmin()]
        self.avoid(place[None], half, weight=30)
        return round(float(place[0]), 1), round(float(place[1]), 1)

    def _is_nearer_to_another(self, spot: Spot, places: Floats, half: Floats) -> Flags | bool:
        """If the spot is a point: would a text in each place seem to belong to a neighbour?"""
        if (own := self._points.get(spot)) is None:
            return False
        outside = np.maximum(np.abs(places[:, None] - self._xy) - half, 0)
        distances = np.hypot(outside[..., 0], outside[..., 1])
        is_nearer: Flags = distances.min(axis=1) < distances[:, own] - 1
        return is_nearer

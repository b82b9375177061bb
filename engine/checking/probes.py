"""Small problems on which the usual mistakes show."""

from typing import NamedTuple

import numpy as np

from aplab.engine.arrays import Floats

ITERATIONS = 10


class Probe(NamedTuple):
    title: str
    S: Floats
    damping: float


def probes() -> list[Probe]:
    one_way = [
        [-9.5, -2.25, -14.0, -7.5, -30.0],
        [-6.75, -4.0, -1.5, -19.0, -11.25],
        [-21.0, -3.5, -13.0, -8.25, -5.0],
        [-12.5, -1.75, -16.0, -20.5, -4.5],
        [-26.0, -6.25, -2.75, -10.0, -17.5],
    ]
    positive = [
        [14.5, 3.25, 6.0, 1.5],
        [11.75, 2.0, 7.5, -2.25],
        [9.0, 12.25, 0.5, 4.75],
        [5.5, -1.0, 3.75, 8.25],
    ]
    return [
        _on_a_line([0, 1, 2, 4, 9, 10, 17], -12, 0.7),
        Probe("five points with one-way similarities", np.array(one_way), 0.6),
        _on_a_line([0, 0, 1, 2, 2, 6], -30, 0.8),  # ties, among offers and among votes
        Probe("four points with high preferences", np.array(positive), 0.55),  # r(k,k) > 0
    ]


def _on_a_line(places: list[int], preference: int, damping: float) -> Probe:
    S = 0.0 - np.subtract.outer(places, places) ** 2
    np.fill_diagonal(S, preference)
    title = f"points at {', '.join(map(str, places))} with preference −{-preference}"
    return Probe(title, S, damping)

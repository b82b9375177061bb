"""k-means, whose centres are averages. So it needs coordinates, and has to be told K."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from aplab.engine.arrays import Floats, Indices

MOST_STEPS = 300


@dataclass(frozen=True, eq=False)
class Means:
    centres: Floats
    labels: Indices  # for each point, the row of its centre
    error: float  # the sum of the squared distances from the points to their centres


def restarting(points: Floats, k: int, count: int, seed: int = 0) -> Iterator[Means | None]:
    """`count` runs from random starts. Between their results it yields None, after every step."""
    random, middle = np.random.default_rng(seed), points.mean(axis=0)
    points = points - middle  # dot products lose every digit far from the origin
    for _ in range(count):
        centres = []
        for centre in _spread_out(points, k, random):
            centres.append(centre)
            yield None
        for means in improving(points, np.array(centres)):
            yield None
            last = means
        yield Means(last.centres + middle, last.labels, last.error)


def improving(points: Floats, centres: Floats) -> Iterator[Means]:
    """Lloyd's steps: each point joins the nearest centre, which moves to its members' average."""
    before = np.inf
    for _ in range(MOST_STEPS):
        labels = ((centres**2).sum(axis=1) - 2 * (points @ centres.T)).argmin(axis=1)
        centres = centres.copy()
        for label in np.unique(labels):
            centres[label] = points[labels == label].mean(axis=0)
        error = float(((points - centres[labels]) ** 2).sum())
        if error >= before:
            return
        before = error
        yield Means(centres, labels, error)


def _spread_out(points: Floats, k: int, random: np.random.Generator) -> Iterator[Floats]:
    """k-means++: a point's chance to be drawn is its squared distance from those drawn so far."""
    nearest = np.full(len(points), np.inf)
    for _ in range(k):
        total = nearest.sum()
        centre = points[
            random.choice(len(points), p=nearest / total if 0 < total < np.inf else None)
        ]
        nearest = np.minimum(nearest, ((points - centre) ** 2).sum(axis=1))
        yield centre

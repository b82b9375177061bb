"""k-means, whose centres are averages. So it needs coordinates, and has to be told K."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np

from aplab.engine.arrays import Floats, Indices, products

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
        means = yield from improving(points, np.array(centres))
        yield Means(means.centres + middle, means.labels, means.error)


def improving(points: Floats, centres: Floats) -> Generator[None, None, Means]:
    """Lloyd's steps: each point joins the nearest centre, which moves to its members' average."""
    labels, clusters = np.full(len(points), -1), np.arange(len(centres))[:, None]
    for _ in range(MOST_STEPS):
        nearest = ((centres**2).sum(axis=1) - products(points, 2 * centres)).argmin(axis=1)
        if np.array_equal(nearest, labels):
            break
        labels, sizes = nearest, np.bincount(nearest, minlength=len(centres))[:, None]
        sums = products((labels == clusters).astype(float), points.T)
        centres = np.divide(sums, sizes, out=centres.copy(), where=sizes > 0)
        yield None
    return Means(centres, labels, float(_squared_lengths(points - centres[labels]).sum()))


def _spread_out(points: Floats, k: int, random: np.random.Generator) -> Iterator[Floats]:
    """k-means++: a point's chance to be drawn is its squared distance from those drawn so far."""
    nearest = np.full(len(points), np.inf)
    for _ in range(k):
        total = nearest.sum()
        centre = points[
            random.choice(len(points), p=nearest / total if 0 < total < np.inf else None)
        ]
        nearest = np.minimum(nearest, _squared_lengths(points - centre))
        yield centre


def _squared_lengths(rows: Floats) -> Floats:
    lengths: Floats = np.einsum("id,id->i", rows, rows)
    return lengths

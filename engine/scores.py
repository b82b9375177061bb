"""Is a clustering any good? Measures that, unlike net similarity, know nothing of preferences."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from math import comb

import numpy as np

from aplab.engine.arrays import Floats, Indices, bands
from aplab.engine.decision import NOBODY
from aplab.engine.matrix import SimilarityMatrix
from aplab.engine.similarity import standardized

NOTABLE = 0.5  # standard deviations between a cluster's mean and everyone's


def silhouette(matrix: SimilarityMatrix, labels: Indices, *, squared: bool = False) -> float | None:
    """From −1 to 1: how much nearer the points are to their own cluster than to the next.

    A distance is how far a similarity lies below zero, or below the best link if that is higher.
    With `squared` it is the root of that. None where the silhouette is not defined.
    """
    _, cluster, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if not 1 < len(sizes) < len(labels) or NOBODY in labels or matrix.has_missing_links:
        return None
    top, order = max(0.0, matrix.extremes[1]), np.argsort(cluster)
    within, beyond = np.empty((2, len(labels)))
    for rows in bands(len(labels), len(labels)):
        distances = top - matrix.S[rows]
        np.fill_diagonal(distances[:, rows], 0)
        distances = (np.sqrt(distances) if squared else distances).take(order, axis=1)
        totals = np.add.reduceat(distances, sizes.cumsum() - sizes, axis=1)
        own = np.arange(len(totals)), cluster[rows]
        within[rows] = totals[own] / np.maximum(sizes[cluster[rows]] - 1, 1)
        totals[own] = np.inf
        beyond[rows] = (totals / sizes).min(axis=1)
    larger = np.maximum(within, beyond)
    counts = (sizes[cluster] > 1) & (larger > 0)  # the others score 0
    return float(((beyond - within)[counts] / larger[counts]).sum() / len(labels))


def adjusted_rand_index(one: Sequence[Hashable], other: Sequence[Hashable]) -> float:
    """Do two groupings put the same pairs together? 1 if they do, and about 0 by chance."""
    in_both, in_one, in_other = map(_pairs_together, (zip(one, other, strict=True), one, other))
    if in_both == in_one == in_other:
        return 1.0
    by_chance = in_one * in_other / comb(len(one), 2)
    return (in_both - by_chance) / ((in_one + in_other) / 2 - by_chance)


def _pairs_together(groups: Iterable[Hashable]) -> int:
    return sum(comb(size, 2) for size in Counter(groups).values())


def traits(points: Floats, labels: Indices, most: int = 2) -> dict[int, list[int]]:
    """For each cluster, the columns in which its mean lies farthest from everyone's."""
    scaled, found = standardized(points), {}
    for label in np.unique(labels).tolist():
        gaps = np.abs(scaled[labels == label].mean(axis=0))
        notable = np.flatnonzero(gaps >= NOTABLE)
        found[label] = notable[np.argsort(-gaps[notable], kind="stable")][:most].tolist()
    return found

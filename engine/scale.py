"""The range of preferences worth trying, from one cluster to every point its own."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from aplab.engine.arrays import Floats, Indices, bands
from aplab.engine.checks import checked_count
from aplab.engine.matrix import SimilarityMatrix

DIGITS = 3


@dataclass(frozen=True)
class PreferenceScale:
    """A logarithmic scale in the distance below `origin`, which lies just above `high`."""

    low: float  # one cluster is best, or about as few as the missing links allow
    high: float  # every point is best off alone
    median: float
    minimum: float
    origin: float

    @classmethod
    def of(cls, S: ArrayLike | SimilarityMatrix) -> "PreferenceScale":
        matrix = SimilarityMatrix.of(S)
        worst, best = matrix.extremes
        fine = max(_small_loss(matrix) or abs(best) or 1.0, 1e-9 * abs(best), 1e-280)

        high = round(best + fine / 10, _decimals(fine))
        if best < -1e-4 * fine:  # zero is high enough, unless some points are all but copies
            high = min(high, 0.0)
        low = min(best - _one_cluster_price(matrix), worst) - 2 * fine
        origin = high + fine
        decimals = _decimals(origin - low)
        return cls(round(low - 10.0**-decimals, decimals), high, matrix.median, worst, origin)

    def at(self, fraction: float) -> float:
        """The preference this far from `low` (0) to `high` (1), rounded to read well."""
        if not 0 < fraction < 1:
            return self.high if fraction >= 1 else self.low
        depth = (self.origin - self.low) * math.exp(-fraction * self._span)
        return min(max(round(self.origin - depth, _decimals(depth)), self.low), self.high) + 0.0

    def fraction(self, value: float) -> float:
        """Where a preference lies on the scale, clipped to 0..1."""
        depth = self.origin - min(max(value, self.low), self.high)
        return (math.log(self.origin - self.low) - math.log(depth)) / self._span

    def spread(self, count: int) -> list[float]:
        """The preferences at the centres of `count` equal cells."""
        return [self.at((cell + 0.5) / count) for cell in range(checked_count(count, "count", 1))]

    @property
    def _span(self) -> float:
        return math.log(self.origin - self.low) - math.log(self.origin - self.high)


def _decimals(size: float) -> int:
    return DIGITS - 1 - math.floor(math.log10(size))


def _losses(matrix: SimilarityMatrix, points: Indices) -> Floats:
    """What these points' links lose beside the best of all. A missing link counts as the worst."""
    worst, best = matrix.extremes
    loss: Floats = best - matrix.S[points]
    if matrix.has_missing_links:
        np.minimum(loss, best - worst, out=loss)
    loss[np.arange(len(points)), points] = 0.0
    return loss


def _small_loss(matrix: SimilarityMatrix) -> float:
    """The lower quartile of each point's smallest real loss, or 0 if all links are alike."""
    worst, best = matrix.extremes
    rounding = 1e-13 * (best - worst)
    smallest = best - np.maximum(matrix.best_links, worst)
    unreal = np.flatnonzero(smallest <= rounding)
    for some in bands(len(unreal), len(matrix)):
        loss = _losses(matrix, unreal[some])
        smallest[unreal[some]] = np.where(loss > rounding, loss, np.inf).min(axis=1)
    smallest = np.sort(smallest[np.isfinite(smallest)])
    return float(smallest[(len(smallest) - 1) // 4]) if smallest.size else 0.0


def _one_cluster_price(matrix: SimilarityMatrix) -> float:
    """A price for an exemplar at which no second one can pay for itself.

    Beside the best single exemplar, K others gain at most K times what the best one of them
    would, and cost K − 1 more. So twice that gain is enough, and so is the whole loss.
    """
    n = len(matrix)
    groups, totals, with_second = [np.arange(n)[rows] for rows in bands(n, n)], *np.zeros((2, n))
    for points in groups:
        totals += _losses(matrix, points).sum(axis=0)
    first = totals.argmin()
    for points in groups:
        loss = _losses(matrix, points)
        with_second += np.minimum(loss, loss[:, first, None]).sum(axis=0)
    return float(min(2 * (totals[first] - with_second.min()), totals[first]))

"""How large things are in a similarity matrix, found without making a second one."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from aplab.engine.arrays import Floats, bands

TIE_BREAK = 1e-5  # of the problem's scale: far too little to show on screen
SAMPLED_ROWS = 64  # enough to tell what is typical
SAMPLED_CELLS = 20_000  # enough to place the median within a percent or so


@dataclass(frozen=True)
class Sizes:
    """How large things are in a similarity matrix, whatever the preferences."""

    count: int
    nearest: float  # how large the similarity to a nearest neighbour typically is
    gap: float  # how much a point's best candidate typically beats the next by
    worst: float
    best: float

    @classmethod
    def of(cls, S: Floats, nearest: float) -> "Sizes":
        sample = np.arange(0, len(S), math.ceil(len(S) / SAMPLED_ROWS))
        rows = S[sample]
        rows[np.arange(len(sample)), sample] = -np.inf
        rows = rows[rows.max(axis=1) > -np.inf]
        if not rows.size:
            return cls(len(S), nearest, nearest, 0.0, 0.0)
        best = rows.max(axis=1, keepdims=True)
        really_worse = rows < best - 1e-12 * np.abs(best)
        gaps = (best - rows).min(axis=1, where=really_worse, initial=np.inf)
        gap = min(nearest, float(np.sort(gaps)[len(gaps) // 2]))
        return cls(len(S), nearest, gap, float(rows[rows > -np.inf].min()), float(best.max()))

    def scale(self, preferences: Floats) -> float:
        """The size of a typical preference, unless that says nothing about the messages."""
        typical = float(np.sort(preferences)[len(preferences) // 2])
        size = abs(typical) if abs(typical) > 1e-6 * self.nearest else self.nearest
        # Adding a constant to everything changes no message, so it must not loosen a tolerance.
        spread = max(self.best, typical) - min(self.worst, typical)
        return min(size, 2 * spread) if spread > 1e-9 * size else size

    def nudge(self, scale: float) -> float:
        """Too small to outweigh a real difference, yet too large to be lost in rounding."""
        rounding = 2e-15 * self.count * max(scale, abs(self.best))
        return max(min(TIE_BREAK * scale, 1e-3 * self.gap), rounding)


def links(S: Floats) -> Floats:
    """A flat copy of the similarities between different points, without the missing links."""
    present = np.isfinite(S)
    np.fill_diagonal(present, False)
    return S[present]


def link_bands(S: Floats) -> Iterator[tuple[slice, Floats]]:
    """Copies of the rows, a few at a time, in which no point has a link to itself."""
    for rows in bands(*S.shape):
        band = S[rows].copy()
        np.fill_diagonal(band[:, rows], -np.inf)
        yield rows, band


def worst_links(rows: Floats) -> Floats:
    """Each row's lowest similarity, or +∞ if it has no link."""
    worst: Floats = np.where(rows > -np.inf, rows, np.inf).min(axis=1)
    return worst


def median_similarity(S: Floats) -> float:
    """The default preference. A sample brackets it, so that only a few links need ordering."""
    sample = np.empty(0)
    if S.size > 4 * SAMPLED_CELLS:
        golden_steps = np.arange(SAMPLED_CELLS) * (math.sqrt(5) - 1) / 2 % 1  # fall in no pattern
        sample = S.take((golden_steps * S.size).astype(np.intp))
        sample = np.sort(sample[sample > -np.inf])
    middle, doubt = len(sample) // 2, 2 * math.isqrt(len(sample))
    if middle > doubt:
        median = _median_between(S, sample[middle - doubt], sample[middle + doubt])
        if median is not None:
            return median
    return _median_between(S, np.finfo(float).min, np.inf) or 0.0


def _median_between(S: Floats, low: float, high: float) -> float | None:
    """The exact median of the links, if it lies between these two."""
    count, above, parts = 0, 0, []
    for _, band in link_bands(S):
        is_above = band > high
        count += int(np.count_nonzero(band > -np.inf))
        above += int(np.count_nonzero(is_above))
        parts.append(band[(band >= low) & ~is_above])
    between = np.concatenate(parts)
    below = count - above - len(between)
    lower, upper = (count - 1) // 2 - below, count // 2 - below
    if lower < 0 or upper >= len(between):
        return None
    between.partition((lower, upper))
    return float(between[lower] + between[upper]) / 2


def typical_nearest(S: Floats, best: Floats | None = None) -> float:
    """The median size of each point's best non-zero similarity, or 1 if there is none.

    `best` is each point's best similarity, if that is known already.
    """
    if best is None or not best.all():
        nonzero = (np.where(band == 0, -np.inf, band) for _, band in link_bands(S))
        best = np.concatenate([band.max(axis=1) for band in nonzero])
    sizes = np.sort(np.abs(best[np.isfinite(best)]))
    return float(sizes[(len(sizes) - 1) // 2] + sizes[len(sizes) // 2]) / 2 if sizes.size else 1.0

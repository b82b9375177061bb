"""Seeded point sets, about 12 wide and 6.5 high, spaced so that their markers do not touch.

A shared link holds only the name, size and seed of a set, so the output must never change.
All chance comes from `Random.random`, the one method whose sequence Python guarantees.
"""

import math
from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import accumulate, combinations
from random import Random

import numpy as np

from aplab.engine.arrays import Floats

Point = tuple[float, float]
Source = Callable[[Random], Point]  # proposes a place for one point

WIDTH, HEIGHT = 12.0, 6.5
WIDEST_GAP = 0.95  # about two markers
MOST_SPACED = 150  # more markers than this cannot be kept apart anyway
ATTEMPTS = 200
OPENING_SEED = 15  # no arrow crosses a marker, and the exemplars appear one after another
WORKED_LINE = (0, 1, 3, 7, 8, 10)

# The classes that a set is drawn from, in order, and their shares of its points.
GROUPS = {"left": 7, "middle": 8, "right": 6}
UNEQUAL = {"large": 20, "medium": 6, "small": 4}
MOONS = {"upper": 1, "lower": 1}
RINGS = {"outer": 3, "inner": 1}


def groups(size: int, seed: int) -> Floats:
    centres = [(1.8, 2.1), (6.0, 4.5), (10.2, 2.3)]
    counts = _shares(size, GROUPS.values())
    blobs = [_blob(centre, 2.05, count) for centre, count in zip(centres, counts, strict=True)]
    return _scatter([source for blob in blobs for source in blob], seed + OPENING_SEED)


def unequal(size: int, seed: int) -> Floats:
    large, medium, small = _shares(size, UNEQUAL.values())
    return _scatter(
        _blob((3.2, 3.25), 3.3, large)
        + _blob((10.4, 5.0), 1.4, medium)
        + _blob((10.0, 0.9), 1.05, small),
        seed,
    )


def uniform(size: int, seed: int) -> Floats:
    points = _scatter([lambda rng: (WIDTH * rng.random(), HEIGHT * rng.random())] * size, seed)
    return points[np.argsort(points[:, 0], kind="stable")]


def moons(size: int, seed: int) -> Floats:
    upper, lower = _shares(size, MOONS.values())
    return _scatter(
        _arc((4.1, 2.3), (-3.8, 3.9), math.pi, upper)
        + _arc((7.9, 4.2), (-3.8, -3.9), math.pi, lower),
        seed,
    )


def rings(size: int, seed: int) -> Floats:
    outer, inner = _shares(size, RINGS.values())
    centre = (WIDTH / 2, HEIGHT / 2)
    return _scatter(
        _arc(centre, (-5.6, 3.1), math.tau, outer) + _arc(centre, (-1.6, 1.05), math.tau, inner),
        seed,
    )


def grid(size: int, seed: int) -> Floats:
    """Seeds other than 0 reorder the points, which changes who wins each tie."""
    rows = max(1, round(math.sqrt(size * HEIGHT / WIDTH)))
    columns = math.ceil(size / rows)
    # Quarters are exact in binary and in two decimals, so equal distances are exactly equal.
    step = max(1, round(4 * min(WIDTH / (columns - 1), HEIGHT / max(1, rows - 1)))) / 4
    cells = [(index % columns, rows - 1 - index // columns) for index in range(size)]
    if seed:
        rng = Random(seed)
        cells.sort(key=lambda _: rng.random())
    return step * np.array(cells, dtype=np.float64)


def outliers(size: int, seed: int) -> Floats:
    far_places = [(0.3, 6.2), (11.7, 0.3)][: size // 3]
    left, right = _shares(size - len(far_places), [1, 1])
    return _scatter(
        _blob((4.0, 1.8), 1.9, left)
        + _blob((8.0, 4.7), 1.9, right)
        + [partial(_near, place, 0.4) for place in far_places],
        seed,
    )


def line(seed: int) -> Floats:
    """Six small whole numbers in two loose groups, for working by hand."""
    if seed == 0:
        return np.array(WORKED_LINE, dtype=np.float64)[:, None]
    rng = Random(seed)
    while True:
        steps = [low + int(4 * rng.random()) for low in (1, 1, 4, 1, 1)]
        xs = tuple(accumulate(steps, initial=0))
        has_midpoint = any(b - a == c - b for a, b, c in combinations(xs, 3))
        if xs != WORKED_LINE and xs[-1] <= 16 and not has_midpoint:
            return np.array(xs, dtype=np.float64)[:, None]


def classes(size: int, shares: dict[str, int]) -> tuple[str, ...]:
    counts = zip(shares, _shares(size, shares.values()), strict=True)
    return tuple(name for name, count in counts for _ in range(count))


def _shares(total: int, weights: Collection[int]) -> list[int]:
    """Whole numbers in about these proportions that add up to the total."""
    ends = [math.ceil(total * part / sum(weights)) for part in accumulate(weights)]
    return [end - start for start, end in zip([0, *ends], ends, strict=False)]


def _blob(centre: Point, radius: float, count: int) -> list[Source]:
    return [partial(_near, centre, radius)] * count


def _near(centre: Point, radius: float, rng: Random) -> Point:
    """A bell curve, cut off at two standard deviations."""
    distance = radius / 2 * math.sqrt(-2 * math.log1p(rng.random() * math.expm1(-2)))
    angle = math.tau * rng.random()
    return centre[0] + distance * math.cos(angle), centre[1] + distance * math.sin(angle)


def _arc(centre: Point, radii: Point, sweep: float, count: int) -> list[Source]:
    """Sources at equal distances along part of an ellipse, so that it has no holes."""
    angles = np.linspace(0, sweep, 200)
    xs, ys = centre[0] + radii[0] * np.cos(angles), centre[1] + radii[1] * np.sin(angles)
    travelled = np.append(0, np.hypot(np.diff(xs), np.diff(ys)).cumsum())
    stops = (np.arange(count) + 0.5) * travelled[-1] / max(1, count)
    anchors = zip(np.interp(stops, travelled, xs), np.interp(stops, travelled, ys), strict=True)
    blur = min(0.6, 0.24 * count / travelled[-1])  # a crowded curve needs more width
    return [partial(_near, (float(x), float(y)), blur) for x, y in anchors]


def _scatter(sources: Sequence[Source], seed: int) -> Floats:
    """One point from each source, redrawn until it is clear of the earlier ones."""
    rng = Random(seed)
    gap = min(WIDEST_GAP, 4.4 / math.sqrt(len(sources)))
    placed: list[Point] = []
    for source in sources:
        neighbours = placed if len(sources) <= MOST_SPACED else []
        placed.append(_clear_place(source, rng, neighbours, gap))
    points: Floats = np.array(placed) + 0.0  # turns −0.0 into 0.0
    return points


def _clear_place(source: Source, rng: Random, neighbours: Sequence[Point], gap: float) -> Point:
    """The first proposal that keeps the gap or, failing that, the roomiest."""
    proposals = []
    for _ in range(ATTEMPTS):
        x, y = source(rng)
        place = round(x, 2), round(y, 2)
        # Rounded, so that the last bit of a platform's arithmetic never decides.
        room = round(min((math.dist(place, other) for other in neighbours), default=gap), 6)
        if room >= round(gap, 6):
            return place
        proposals.append((room, place))
    return max(proposals)[1]

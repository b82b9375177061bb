"""Where to draw each item: at its own coordinates, or in a flat projection of the data."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from aplab.engine.arrays import Floats, Indices, frozen
from aplab.engine.similarity import standardized

from .dataset import Dataset
from .globe import flat_map

LARGEST_DENSE = 400  # up to this size, finding all eigenvectors is quick
LANDMARKS = 100  # shortest paths are traced from at most this many items of a connected part
MOST_PATHS = 80_000  # and from fewer in a large part
MOST_ROUNDS, TOLERANCE = 80, 1e-7  # of the search for two eigenvectors
PENALTY_JUMP = 1e3
NEGLIGIBLE = 1e-12
MOST_EASED = 100
STAGE = (2.0, 1.0)  # roughly the proportions of the plot


@dataclass(frozen=True, eq=False)
class Layout:
    xy: Floats  # n × 2
    is_exact: bool  # these are the very coordinates that are clustered
    note: str  # what the picture is, where that is not obvious


def layout(dataset: Dataset, *, standardize: bool, on_globe: bool = False) -> Layout:
    if on_globe and dataset.points is not None:
        return Layout(frozen(flat_map(dataset)), False, "A flat map: distances are over the globe")
    if dataset.places is not None:
        return Layout(frozen(dataset.places), False, "A map: distance on it is not the similarity")
    if dataset.points is None:
        if dataset.similarity is None:
            raise ValueError("The data have neither coordinates nor similarities.")
        scaled = _similarity_layout(dataset.similarity)
        if _needs_room(dataset):
            return Layout(frozen(_eased(scaled.xy)), False, "MDS projection, overlaps eased apart")
        return scaled
    X = standardized(dataset.points) if standardize else dataset.points
    columns = X.shape[1]
    if columns <= 2:
        return Layout(frozen(_two_columns(X)), True, "Standardized columns" if standardize else "")
    xy, share = _principal_components(standardized(X.T).T if dataset.look == "curves" else X)
    held = f"({share:.0%} of the variance)"
    if _needs_room(dataset):
        return Layout(frozen(_eased(xy)), False, f"PCA projection {held}, overlaps eased apart")
    return Layout(frozen(xy), False, f"PCA projection of {columns:,} columns {held}")


def _needs_room(dataset: Dataset) -> bool:
    """Pictures, sentences and curves are read one by one, so none should hide another."""
    return dataset.look != "points" and 2 < len(dataset) <= MOST_EASED


def _eased(xy: Floats) -> Floats:
    """Items that would overlap push each other away; the others stay where they are."""
    height = (np.ptp(xy, axis=0) / STAGE).max() or 1.0
    gap = height * min(0.2, 0.9 / math.sqrt(len(xy)))
    xy = xy + 0.01 * gap * _circle(len(xy))  # gives copies a direction to part in
    for _ in range(60):
        offsets = xy[:, None] - xy
        distances = np.maximum(np.linalg.norm(offsets, axis=2, keepdims=True), NEGLIGIBLE * gap)
        xy = xy + 0.3 * (offsets / distances * np.maximum(0, gap - distances)).sum(axis=1)
    return xy


def _principal_components(X: Floats) -> tuple[Floats, float]:
    """The first two, and the share of the variance that they hold."""
    centred = X - X[0]  # first, so that copies cancel exactly
    centred -= centred.mean(axis=0)
    scale = np.abs(centred).max()
    if scale == 0:
        return np.zeros((len(X), 2)), 1.0
    centred /= scale
    if X.shape[1] <= len(X):
        xy = centred @ _top_two(centred.T @ centred)[1]
    else:
        variances, directions = _top_two(centred @ centred.T)
        xy = directions * np.sqrt(variances)
    return _oriented(xy) * scale, float(np.square(xy).sum() / np.square(centred).sum())


def _similarity_layout(similarity: Floats) -> Layout:
    squared = _squared_distances(similarity)
    if np.isfinite(squared).all():
        # −s may be a distance or its square. Draw whichever a plane holds better.
        readings = (squared, squared**2) if 3 < len(squared) <= LARGEST_DENSE else (squared,)
        drawings = [(_classical_scaling(d, np.arange(len(d))), d) for d in readings]
        xy, _ = min(drawings, key=_distortion) if len(drawings) > 1 else drawings[0]
        return Layout(frozen(xy), False, "MDS projection of the similarities")
    parts = list(_connected_parts(squared))
    count = len(parts)
    shapes = [_along_links(squared[np.ix_(part, part)]) for part in parts]
    xy = np.empty((len(squared), 2))
    xy[np.concatenate(parts)] = np.concatenate(_side_by_side(shapes))
    detail = f"; {count:,} unlinked parts placed apart" if count > 1 else " of paths along links"
    return Layout(frozen(xy), False, f"MDS projection{detail}")


def _distortion(drawing: tuple[Floats, Floats]) -> float:
    xy, squared = drawing
    errors = np.linalg.norm(xy[:, None] - xy, axis=2) - np.sqrt(squared)
    return round(float((errors**2).sum() / (squared.sum() or 1.0)), 9)


def _squared_distances(similarity: Floats) -> Floats:
    """−s, read as a squared distance: symmetric, at most 1, and ∞ where there is no link."""
    costs = -similarity
    np.fill_diagonal(costs, np.inf)
    known = costs[np.isfinite(costs)]
    if known.size:
        least = known.min()
        if least < 0:  # positive similarities: leave a little room between the most alike
            costs -= least
            costs += 0.05 * (np.median(known) - least)
        costs[costs >= _first_penalty(costs)] = np.inf
    mean = (costs + costs.T) / 2
    squared: Floats = np.where(np.isfinite(mean), mean, np.minimum(costs, costs.T))
    np.fill_diagonal(squared, 0.0)
    return squared / (squared.max(where=np.isfinite(squared), initial=0.0) or 1.0)


def _first_penalty(costs: Floats) -> float:
    """The least of the huge costs that stand for "no link" and would flatten all the rest."""
    levels = np.sort(costs[np.isfinite(costs) & (costs > 0)])
    jumps = np.flatnonzero(levels[1:] > PENALTY_JUMP * levels[:-1])
    for start in jumps + 1:
        # Near-copies make a jump too, but are few and are followed by costs of every size.
        follows_many = start >= min(len(costs), len(levels) / 2)
        if follows_many and len(np.unique(np.log10(levels[start:]).round(2))) <= 3:
            return float(levels[start])
    return math.inf


def _along_links(squared: Floats) -> Floats:
    """One connected part, with shortest paths standing in for its missing links."""
    count = len(squared)
    if np.isfinite(squared).all():
        return _classical_scaling(squared, np.arange(count))
    most = min(count, LANDMARKS, MOST_PATHS // count)
    landmarks = np.linspace(0, count - 1, most).round().astype(np.intp)
    paths, direct = _shortest_paths(np.sqrt(squared), landmarks), squared[landmarks]
    return _classical_scaling(np.where(np.isfinite(direct), direct, paths**2), landmarks)


def _connected_parts(squared: Floats) -> Iterator[Indices]:
    is_linked, is_left = np.isfinite(squared), np.ones(len(squared), np.bool_)
    while is_left.any():
        was_left, reached = is_left.copy(), np.flatnonzero(is_left)[:1]
        while len(reached):
            is_left[reached] = False
            reached = np.flatnonzero(is_linked[reached].any(axis=0) & is_left)
        yield np.flatnonzero(was_left & ~is_left)


def _shortest_paths(lengths: Floats, sources: Indices) -> Floats:
    """Dijkstra's algorithm, from all the sources (rows) at once."""
    rows, paths = np.arange(len(sources)), lengths[sources]
    settled = np.zeros_like(paths)  # ∞ once an item's path is final
    for _ in range(len(lengths)):
        nearest = (paths + settled).argmin(axis=1)
        settled[rows, nearest] = np.inf
        np.minimum(paths, paths[rows, nearest, None] + lengths[nearest], out=paths)
    return paths


def _classical_scaling(squared: Floats, landmarks: Indices) -> Floats:
    """Classical MDS of the landmarks (rows), with all items (columns) placed relative to them."""
    if squared.shape[1] == 1:
        return np.zeros((1, 2))
    among = squared[:, landmarks]
    if np.ptp(among[~np.eye(len(among), dtype=np.bool_)]) <= NEGLIGIBLE * among.max():
        return _circle(squared.shape[1]) * (math.sqrt(squared.max()) or 1.0)
    products = (among.mean(axis=1, keepdims=True) - squared) / 2
    products -= products.mean(axis=0)
    variances, directions = _top_two(products[:, landmarks])
    weights = np.divide(directions, np.sqrt(variances), 0 * directions, where=variances > 0)
    return _oriented(products.T @ weights)


def _circle(count: int) -> Floats:
    """For items that are all equally far apart, where no projection is better than another."""
    angles = np.arange(count) * math.tau / count
    xy: Floats = np.column_stack([-np.cos(angles), np.sin(angles)]).round(12) / 2
    return xy


def _top_two(symmetric: Floats) -> tuple[Floats, Floats]:
    """The two largest eigenvalues (0 unless clearly positive) and their vectors, as columns."""
    is_small = len(symmetric) <= LARGEST_DENSE
    values, vectors = np.linalg.eigh(symmetric) if is_small else _lanczos(symmetric)
    top = np.argsort(values)[::-1][:2]
    is_clear = values[top] > NEGLIGIBLE * values.max()
    return values[top] * is_clear, vectors[:, top] * is_clear


def _lanczos(symmetric: Floats) -> tuple[Floats, Floats]:
    """The top two eigenpairs, sought among ever higher powers of the matrix times two vectors."""
    block = np.random.RandomState(0).random_sample((len(symmetric), 2))
    basis = images = np.empty((len(symmetric), 0))
    for _ in range(MOST_ROUNDS):
        for _ in range(2):  # the second pass removes the rounding errors of the first
            block = np.linalg.qr(block - basis @ (basis.T @ block)).Q
        basis, block = np.hstack([basis, block]), symmetric @ block
        images = np.hstack([images, block])
        values, mixes = (part[..., -2:] for part in np.linalg.eigh(basis.T @ images))
        errors = np.linalg.norm(images @ mixes - basis @ mixes * values, axis=0)
        if errors.max() <= TOLERANCE * abs(values[-1]):
            break
    return values, basis @ mixes


def _oriented(xy: Floats) -> Floats:
    """An eigenvector's sign is arbitrary: put the first off-centre item left and below."""
    first = (np.abs(xy) > 1e-3 * np.abs(xy).max(axis=0)).argmax(axis=0)
    return np.where(xy[first, [0, 1]] > 0, -xy, xy) + 0.0


def _side_by_side(shapes: list[Floats]) -> list[Floats]:
    """The shapes at one scale, in rows that fill a landscape page, with gaps between them."""
    sizes = np.array([np.ptp(shape, axis=0) for shape in shapes])
    sizes += 0.3 * sizes.max() or 1.0
    page_width = max(sizes[:, 0].max(), math.sqrt(3 * sizes.prod(axis=1).sum()))
    placed = []
    left = top = bottom = 0.0
    for shape, (width, height) in zip(shapes, sizes, strict=True):
        if left + width > page_width:
            left, top = 0.0, bottom
        placed.append(shape + np.array([left - shape[:, 0].min(), top - shape[:, 1].max()]))
        left, bottom = left + width, min(bottom, top - height)
    return placed


def _two_columns(X: Floats) -> Floats:
    return np.pad(X, [(0, 0), (0, 2 - X.shape[1])])

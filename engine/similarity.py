"""From coordinates to similarities: the negative of a distance, so that 0 is most alike."""

from typing import Literal, cast, get_args

import numpy as np
from numpy.typing import ArrayLike

from aplab.engine.arrays import Floats, bands, products
from aplab.engine.checks import checked_points

Metric = Literal["sqeuclidean", "euclidean", "manhattan", "cosine", "correlation", "great-circle"]

EARTH_RADIUS = 6371.0  # km
MANY_COLUMNS = 24  # from here on, a point at a time is quicker than a column at a time
MANY_POINTS = 240  # from here on, wide data are worth a matrix product
NEAR = 0.01  # of two squared lengths: a smaller squared distance would lose more than two digits


def similarities(
    points: ArrayLike, metric: Metric = "sqeuclidean", *, standardize: bool = False
) -> Floats:
    """s(i,k) = −distance(xᵢ, xₖ) for every pair of rows."""
    if metric not in get_args(Metric):
        raise ValueError(f"The metric must be one of {', '.join(get_args(Metric))}.")
    X = checked_points(points)
    if metric == "great-circle":
        if standardize:
            raise ValueError("Latitudes and longitudes cannot be standardized.")
        return 0.0 - _great_circles(X)
    if standardize:
        X = standardized(X)
    if metric in ("cosine", "correlation"):
        # Between unit vectors, ‖u − v‖² / 2 = 1 − cos(u, v).
        X = _directions(X, metric) / np.sqrt(2)
    if metric != "manhattan" and len(X) >= MANY_POINTS and X.shape[1] >= MANY_COLUMNS:
        distances = _squared_by_products(X)
    else:
        distances = _summed_differences(X, power=1 if metric == "manhattan" else 2)
    if metric == "euclidean":
        np.sqrt(distances, out=distances)
    return np.subtract(0.0, distances, out=distances)


def standardized(X: Floats) -> Floats:
    """Every column at mean 0 and standard deviation 1; a constant column becomes 0."""
    varies = np.ptp(X, axis=0) > 0
    result: Floats = np.divide(X - X.mean(axis=0), X.std(axis=0), np.zeros_like(X), where=varies)
    return result


def _great_circles(X: Floats) -> Floats:
    """Kilometres over the globe, from the straight chord between two places."""
    if X.shape[1] != 2 or (np.abs(X) > (90, 360)).any():
        raise ValueError(
            "Great-circle distance needs two columns, in degrees: a latitude between −90 and 90, "
            "then a longitude."
        )
    latitude, longitude = np.radians(X.T)
    around = np.cos(latitude) * [np.cos(longitude), np.sin(longitude)]
    chords = np.sqrt(_summed_differences(np.column_stack([*around, np.sin(latitude)]), power=2))
    return 2 * EARTH_RADIUS * np.arcsin(np.minimum(chords / 2, 1))


def _directions(X: Floats, metric: Metric) -> Floats:
    flat = np.ptp(X, axis=1) == 0 if metric == "correlation" else ~X.any(axis=1)
    if flat.any():
        fault = "the same value in every column" if metric == "correlation" else "only zeros"
        raise ValueError(
            f"Point number {flat.argmax() + 1} has {fault}, so its {metric} similarity is "
            "undefined. Choose another similarity."
        )
    if metric == "correlation":
        X = X - X.mean(axis=1, keepdims=True)
    unit: Floats = X / np.linalg.norm(X, axis=1, keepdims=True)
    return unit


def _squared_by_products(X: Floats) -> Floats:
    """‖x − y‖² = ‖x‖² + ‖y‖² − 2 x·y, except for near pairs, where that would cancel."""
    # Values of the data's own as the origin, so that whole numbers stay whole and ties exact.
    sample = np.sort(X[:: len(X) // 50], axis=0)
    centred = X - sample[len(sample) // 2]
    total = products(centred, centred)
    lengths = total.diagonal().copy()
    for rows in bands(len(X), len(X)):
        band, both = total[rows], lengths[rows, None] + lengths
        band *= -2
        band += both
        is_near = band < NEAR * both
        np.fill_diagonal(is_near[:, rows], False)
        for row in np.flatnonzero(is_near.any(axis=1)):
            differences = X[rows][row] - X[None, is_near[row]]
            band[row, is_near[row]] = _along_points(differences, power=2)[0]
    # The product may round two copies of a point differently.
    first = dict[bytes, int]()
    for i, point in enumerate(X):
        if (original := first.setdefault(point.tobytes(), i)) != i:
            total[i] = total[original]
            total[:, i] = total[:, original]
    return total


def _summed_differences(X: Floats, power: int) -> Floats:
    """Exact to the last digits, even at an offset of 10⁸."""
    total, size_of = np.empty((len(X), len(X))), np.abs if power == 1 else np.square
    is_wide, columns = X.shape[1] >= MANY_COLUMNS, np.ascontiguousarray(X.T)
    for rows in bands(len(X), X.size if is_wide else len(X)):
        onwards = slice(rows.start, None)  # the rest of these rows is a mirror image
        if is_wide:
            band = _along_points(X[rows, None] - X[onwards], power)
        else:
            band, difference = np.zeros((2, *total[rows, onwards].shape))
            for column in columns:
                np.subtract(column[rows, None], column[onwards], out=difference)
                band += size_of(difference, out=difference)
        total[rows, onwards], total[onwards, rows] = band, band.T
    return total


def _along_points(differences: Floats, power: int) -> Floats:
    if power == 1:
        return cast(Floats, np.abs(differences, out=differences).sum(axis=-1))
    return cast(Floats, np.einsum("ikd,ikd->ik", differences, differences))

"""Turn what a caller passed into clean arrays, or say plainly what is wrong with it."""

import warnings
from collections.abc import Sized
from inspect import currentframe
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from aplab.engine.arrays import Flags, Floats

MAX_POINTS = 10_000
LARGEST_SIMILARITY = 1e250  # leaves room to add up a column without overflow
LARGEST_COORDINATE = 1e120
MOST_UNPACKED = 10**8  # cells of a sparse table


def checked_points(points: ArrayLike) -> Floats:
    if hasattr(points, "toarray") and hasattr(points, "shape"):  # sparse
        if np.prod(points.shape, dtype=float) > MOST_UNPACKED:
            raise ValueError(
                f"A sparse table of shape {points.shape} is too large to fill in. "
                "Reduce its columns first, as with scikit-learn's TruncatedSVD."
            )
        points = points.toarray()
    X = _as_floats(points, "points")
    if X.ndim == 1:
        X = X[:, None]
    if X.ndim != 2:
        raise ValueError(f"The points must be a table, one row per point, not shape {X.shape}.")
    _refuse(np.isnan(X), "The points contain NaN")
    _refuse(np.abs(X) > LARGEST_COORDINATE, "The points contain an infinite or enormous value")
    return X


def checked_similarity(similarity: ArrayLike, *, copy: bool = True, warn: bool = True) -> Floats:
    """The matrix with a diagonal of zeros, which the preferences will replace."""
    if hasattr(similarity, "toarray"):
        raise ValueError(
            "A sparse matrix does not say what its absent entries mean. If they are similarities "
            "of 0, pass S.toarray(). If they are missing links, pass "
            "np.where(S.toarray() == 0, -np.inf, S.toarray())."
        )
    S = _as_floats(similarity, "similarities", copy)
    if S.ndim != 2 or S.shape[0] != S.shape[1]:
        raise ValueError(f"The similarity matrix must be square, not shape {S.shape}.")
    if not (S.max() <= LARGEST_SIMILARITY and S.min() >= -LARGEST_SIMILARITY):
        _refuse(np.isnan(S), "The similarities contain NaN (a missing link is -inf)")
        too_large = (S > LARGEST_SIMILARITY) | ((S < -LARGEST_SIMILARITY) & np.isfinite(S))
        np.fill_diagonal(too_large, False)
        _refuse(too_large, "The similarities contain +inf or an enormous value")
    if warn and looks_like_distances(S):
        _warn(
            "These similarities look like distances, so the farthest points would count as the "
            "most alike. If they are distances, negate them."
        )
    if S.diagonal().any():
        S = S if copy else S.copy()
        np.fill_diagonal(S, 0.0)
    return S


def looks_like_distances(matrix: Floats) -> bool:
    """Or like their squares: 0 from each point to itself, and no detour is a short cut."""
    step = len(matrix) // 40 + 1
    sample = matrix[::step, ::step]
    if not (sample.min() >= 0 and sample.diagonal().max() < 1e-6 * sample.max()):
        return False
    lengths = np.sqrt(sample)
    return bool((lengths[:, None] <= 1.01 * (lengths[:, :, None] + lengths)).all())


def checked_preference(preference: ArrayLike, count: int) -> Floats:
    values = _as_floats(preference, "preferences")
    if values.shape not in ((), (count,)):
        raise ValueError(
            f"The preference must be one number or one per point ({count}), "
            f"not shape {values.shape}."
        )
    if not (np.abs(values) <= LARGEST_SIMILARITY).all():
        raise ValueError("Every preference must be a finite number between ±1e250.")
    return np.full(count, values)


def checked_fixed(fixed: ArrayLike | None, count: int) -> Floats:
    """One preference per point, or NaN where the point follows the shared one."""
    values = _as_floats(np.nan if fixed is None else fixed, "preferences")
    checked_preference(np.where(np.isnan(values), 0.0, values), count)
    return np.full(count, values)


def checked_damping(damping: object) -> float:
    if not isinstance(damping, Real) or not 0 <= float(damping) < 1:
        raise ValueError(f"The damping must be at least 0 and less than 1, not {damping!r}.")
    return float(damping)


def checked_count(value: object, name: str, least: int) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def _as_floats(values: ArrayLike, what: str, copy: bool = True) -> Floats:
    is_scalar = getattr(values, "ndim", None) == 0
    rows = len(values) if isinstance(values, Sized) and not is_scalar else 1
    if rows > MAX_POINTS:
        raise ValueError(f"{rows:,} points are too many: the limit is {MAX_POINTS:,}.")
    try:
        array = np.asarray(values)
        if np.iscomplexobj(array):
            raise TypeError("complex numbers have no order")
        array = array.astype(np.float64, order="C", copy=copy)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"The {what} must be real numbers, in rows of equal length ({error})."
        ) from None
    if array.size == 0:
        raise ValueError(f"The {what} are empty.")
    return array


def _warn(message: str) -> None:
    """Points at the caller's own line, however deep in this package the check was made."""
    frame, level = currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("aplab."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)


def _refuse(faulty: Flags, message: str) -> None:
    if faulty.any():
        row, column = np.unravel_index(faulty.argmax(), faulty.shape)
        raise ValueError(f"{message}, first at [{row}, {column}].")

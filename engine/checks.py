"""Turn what a caller passed into clean arrays, or say plainly what is wrong with it."""

from collections.abc import Sized
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from aplab.engine.arrays import Flags, Floats

MAX_POINTS = 10_000
LARGEST_SIMILARITY = 1e250  # leaves room to add up a column without overflow
LARGEST_COORDINATE = 1e120


def checked_points(points: ArrayLike) -> Floats:
    X = _as_floats(points, "points")
    if X.ndim == 1:
        X = X[:, None]
    if X.ndim != 2:
        raise ValueError(f"The points must be a table, one row per point, not shape {X.shape}.")
    _refuse(np.isnan(X), "The points contain NaN")
    _refuse(np.abs(X) > LARGEST_COORDINATE, "The points contain an infinite or enormous value")
    return X


def checked_similarity(similarity: ArrayLike, *, copy: bool = True) -> Floats:
    """The matrix with a diagonal of zeros, which the preferences will replace."""
    S = _as_floats(similarity, "similarities", copy)
    if S.ndim != 2 or S.shape[0] != S.shape[1]:
        raise ValueError(f"The similarity matrix must be square, not shape {S.shape}.")
    if not (S.max() <= LARGEST_SIMILARITY and S.min() >= -LARGEST_SIMILARITY):
        _refuse(np.isnan(S), "The similarities contain NaN (a missing link is -inf)")
        too_large = (S > LARGEST_SIMILARITY) | ((S < -LARGEST_SIMILARITY) & np.isfinite(S))
        np.fill_diagonal(too_large, False)
        _refuse(too_large, "The similarities contain +inf or an enormous value")
    if S.diagonal().any():
        S = S if copy else S.copy()
        np.fill_diagonal(S, 0.0)
    return S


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


def _refuse(faulty: Flags, message: str) -> None:
    if faulty.any():
        row, column = np.unravel_index(faulty.argmax(), faulty.shape)
        raise ValueError(f"{message}, first at [{row}, {column}].")

"""The kinds of array that the engine passes around, and small tools for them."""

import math
import sys
from functools import lru_cache
from typing import TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]

BAND_CELLS = 50_000  # few enough to stay in the processor's cache

Item = TypeVar("Item", bound=np.generic)


def frozen(array: NDArray[Item]) -> NDArray[Item]:
    """A view that cannot be written to, safe to hand out."""
    view = array.view()
    view.setflags(write=False)
    return view


def bands(count: int, width: int) -> list[slice]:
    """`count` rows, a few at a time, so that work on a large matrix needs no second one."""
    height = max(1, BAND_CELLS // max(1, width))
    return [slice(start, min(start + height, count)) for start in range(0, count, height)]


def products(A: Floats, B: Floats) -> Floats:
    """Each row of A times each row of B. In a browser NumPy has no BLAS, and `@` is slow."""
    if sys.platform == "emscripten":
        return cast(Floats, np.einsum("id,kd->ik", *map(np.ascontiguousarray, (A, B))))
    return A @ B.T


def diagonal(matrices: Floats) -> Floats:
    """A view of the diagonal as one row, which lines up with the columns."""
    return matrices.reshape((*matrices.shape[:-2], 1, -1))[..., :: matrices.shape[-1] + 1]


def best_two(values: Floats) -> tuple[Indices, Floats, Floats]:
    """Each row's maximum: its position for `take` and `put`, its value, and the next highest.

    All three are columns. The maximum is struck out of `values`.
    """
    starts = _row_starts(values.shape)
    winner = starts + values.argmax(axis=-1, keepdims=True)
    best = values.take(winner)
    values.put(winner, -np.inf)
    return winner, best, values.take(starts + values.argmax(axis=-1, keepdims=True))


@lru_cache(maxsize=32)
def _row_starts(shape: tuple[int, ...]) -> Indices:
    return np.arange(0, math.prod(shape), shape[-1]).reshape(*shape[:-1], 1)


def largest_size(values: Floats) -> Floats:
    """max |x|, or that of each matrix in a stack, without the cost of writing out every |x|."""
    if values.ndim < 3 or len(values) == 1:  # argmax starts up much sooner than max
        return cast(Floats, max(values.item(values.argmax()), abs(values.item(values.argmin()))))
    return cast(Floats, np.maximum(values.max(axis=(1, 2)), -values.min(axis=(1, 2))))


def spans(starts: Indices | int, lengths: Indices) -> Indices:
    """Each start and the positions that follow it, as many as its length, end to end."""
    positions: Indices = (starts - lengths.cumsum() + lengths).repeat(lengths)
    positions += np.arange(len(positions))
    return positions

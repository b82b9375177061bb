"""Matrices that are indexed like NumPy's, but work out only the cells that are asked for."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from aplab.engine.arrays import Floats, Indices


class Cells(Protocol):
    """A square matrix to read from: `m[i, k]`, `m[rows]`, `m[:, k]`, `m[np.ix_(rows, columns)]`."""

    def __len__(self) -> int: ...

    def __getitem__(self, key: Any, /) -> Floats: ...

    def diagonal(self) -> Floats: ...


class OnDemand(ABC):
    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def diagonal(self) -> Floats: ...

    @abstractmethod
    def rows(self, i: Indices) -> Floats: ...

    @abstractmethod
    def at(self, i: Indices, k: Indices) -> Floats:
        """The cells at two index arrays of the same shape."""

    def __getitem__(self, key: Any, /) -> Floats:
        n, points = len(self), np.arange(len(self))
        if not isinstance(key, tuple):
            i = points[key]
            return self.rows(i.ravel()).reshape(*i.shape, n)
        # Indexing two grids that take no memory tells us which cells the key means.
        i, k = (np.broadcast_to(axis, (n, n))[key] for axis in (points[:, None], points))
        cells: Floats = self.at(i, k)[()]  # one cell becomes a number
        return cells


@dataclass(frozen=True, eq=False)
class WithDiagonal(OnDemand):
    """A shared matrix, seen with a diagonal of one's own."""

    shared: Floats
    own: Floats

    def __len__(self) -> int:
        return len(self.own)

    def diagonal(self) -> Floats:
        return self.own

    def rows(self, i: Indices) -> Floats:
        rows: Floats = self.shared[i]
        rows[np.arange(len(i)), i] = self.own[i]
        return rows

    def at(self, i: Indices, k: Indices) -> Floats:
        return np.where(i == k, self.own[i], self.shared[i, k])

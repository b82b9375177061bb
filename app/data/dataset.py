"""The things to be clustered, wherever they came from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

import numpy as np

from aplab.engine.arrays import Floats
from aplab.engine.notation import letter_names
from aplab.engine.similarity import Metric

Look = Literal["points", "images", "sentences", "curves"]
Item = TypeVar("Item")


@dataclass(frozen=True, eq=False)
class Dataset:
    """Named items, with either coordinates or a ready-made similarity matrix."""

    title: str
    names: tuple[str, ...]
    points: Floats | None = None  # one row per item, any number of columns
    similarity: Floats | None = None  # the diagonal is ignored; −inf is a missing link
    columns: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()  # each item's known class, if there are any; "" for unknown
    rows: tuple[int, ...] = ()  # each item's row in its file, from 1; 0 for one drawn later

    # Per item: a number is its own preference, NaN follows the shared one, +inf forces it to
    # be an exemplar and −inf forbids it.
    own_preferences: Floats | None = None

    note: str = ""  # what to notice in an example, or how a file was read
    look: Look = "points"  # images: each row is a square picture; curves: a time course
    sentences: tuple[str, ...] = ()
    places: Floats | None = None  # where to draw items that have a map but no coordinates

    # Settings that suit these data, or under which an example shows its point best.
    metric: Metric = "sqeuclidean"
    preference: float | None = None

    def __len__(self) -> int:
        return len(self.names)

    @property
    def values(self) -> Floats:
        """The points or the similarities. Copies that differ only in preferences share them."""
        values = self.similarity if self.points is None else self.points
        if values is None:
            raise ValueError("A dataset needs points or similarities.")
        return values

    @property
    def nbytes(self) -> int:
        return self.values.nbytes + sum(map(len, self.names))

    def weighted(self, own: Floats | None) -> "Dataset":
        if own is not None and np.isnan(own).all():
            own = None
        return self if own is self.own_preferences else replace(self, own_preferences=own)

    def picked(self, items: Sequence[int]) -> "Dataset":
        """These of its points, in this order. −1 makes a new one, with all still to be set."""

        def pick(values: tuple[Item, ...], blank: Item) -> tuple[Item, ...]:
            return values and tuple(values[item] if item >= 0 else blank for item in items)

        return replace(
            self,
            names=pick(self.names, ""),
            points=np.pad(self.values, [(0, 1), (0, 0)], constant_values=np.nan)[list(items)],
            classes=pick(self.classes, ""),
            rows=pick(self.rows, 0),
        ).weighted(np.append(self.preferences_or_nan(), np.nan)[list(items)])

    def lettered(self) -> "Dataset":
        """As older links and kept data have a file: no rows or classes, and letters for numbers."""
        counts = (tuple(map(str, range(first, first + len(self)))) for first in (0, 1))
        numbers = self.names if self.points is not None and self.names in counts else self.rows
        items = zip(self.names, letter_names(len(self)), numbers, strict=False)
        names = tuple(letter if name == str(number) else name for name, letter, number in items)
        return replace(self, names=names, classes=(), rows=()) if self.rows else self

    def preferences_or_nan(self) -> Floats:
        own = self.own_preferences
        return np.full(len(self), np.nan) if own is None else own.copy()


def column_names(count: int) -> tuple[str, ...]:
    return ("x", "y")[:count] if count <= 2 else tuple(f"x{n}" for n in range(1, count + 1))

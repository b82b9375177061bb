"""The things to be clustered, wherever they came from."""

from dataclasses import dataclass
from typing import Literal

from aplab.engine.arrays import Floats
from aplab.engine.similarity import Metric

Look = Literal["points", "images", "sentences", "curves"]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Named items, with either coordinates or a ready-made similarity matrix."""

    title: str
    names: tuple[str, ...]
    points: Floats | None = None  # one row per item, any number of columns
    similarity: Floats | None = None  # the diagonal is ignored; −inf is a missing link
    columns: tuple[str, ...] = ()

    # Per item: a number is its own preference, NaN follows the shared one, +inf forces it to
    # be an exemplar and −inf forbids it.
    own_preferences: Floats | None = None

    note: str = ""  # what to notice in an example, or how a file was read
    look: Look = "points"  # images: each row is a square picture; curves: a time course
    sentences: tuple[str, ...] = ()
    places: Floats | None = None  # where to draw items that have a map but no coordinates

    # Settings under which an example shows its point best.
    metric: Metric = "sqeuclidean"
    preference: float | None = None

    def __len__(self) -> int:
        return len(self.names)

    @property
    def nbytes(self) -> int:
        arrays = (array for array in (self.points, self.similarity) if array is not None)
        return sum(array.nbytes for array in arrays) + sum(map(len, self.names))


def column_names(count: int) -> tuple[str, ...]:
    return ("x", "y")[:count] if count <= 2 else tuple(f"x{n}" for n in range(1, count + 1))

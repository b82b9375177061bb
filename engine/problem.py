"""What is to be solved: similarities and preferences, checked once and then frozen."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from aplab.engine.arrays import Floats, frozen
from aplab.engine.cells import Cells, WithDiagonal
from aplab.engine.checks import checked_preference
from aplab.engine.matrix import SimilarityMatrix


@dataclass(frozen=True, eq=False)
class Problem:
    matrix: SimilarityMatrix
    preferences: Floats  # exactly as asked for
    scale: float  # the size of a number that matters here; tolerances are relative to it
    nudge: float  # the tie-break: how much more the last point costs than it should

    @classmethod
    def of(
        cls,
        similarity: ArrayLike | SimilarityMatrix,
        preference: ArrayLike | None = None,
        *,
        tie_break: bool = True,
    ) -> "Problem":
        matrix = SimilarityMatrix.of(similarity)
        asked = matrix.median if preference is None else preference
        preferences = checked_preference(asked, len(matrix))
        scale = matrix.sizes.scale(preferences)
        nudge = matrix.sizes.nudge(scale) if tie_break else 0.0
        return cls(matrix, frozen(preferences), scale, nudge)

    def __len__(self) -> int:
        return len(self.preferences)

    @cached_property
    def s(self) -> Cells:
        """Any part of S. The diagonal holds the preferences, less the tie-break."""
        # Later points are a hair more expensive, so that in a tie the earlier point wins.
        tie_break = self.nudge * np.arange(1.0, len(self) + 1) / len(self)
        return WithDiagonal(self.matrix.S, frozen(self.preferences - tie_break))

    @cached_property
    def S(self) -> Floats:
        """All of S, which takes a matrix of its own."""
        return frozen(self.s[:])

    @property
    def nearest(self) -> float:
        return self.matrix.sizes.nearest

    @property
    def tie_margin(self) -> float:
        """Two totals closer than this are equal: far less than one point's share of the nudge."""
        return self.nudge / len(self) / 10

    @property
    def near_tie(self) -> float:
        """Two totals closer than this may differ only by the tie-break."""
        return 2 * self.nudge

    @property
    def has_missing_links(self) -> bool:
        return self.matrix.has_missing_links

    @property
    def has_infinite_messages(self) -> bool:
        """A missing link gets r = −∞, and a point with no rival to itself gets r = +∞."""
        return self.has_missing_links or len(self) == 1

    @cached_property
    def decimals(self) -> int:
        """How many decimals tell this problem's neighbours apart."""
        return max(2 if self.nearest < 100 else 0, math.ceil(1.5 - math.log10(self.nearest)))

"""A checked similarity matrix and what is known about it, for any number of runs to share."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from aplab.engine.arrays import Floats, frozen
from aplab.engine.checks import checked_similarity
from aplab.engine.pruning import ActivePairs
from aplab.engine.similarity import Metric, similarities
from aplab.engine.sizes import Sizes, link_bands, median_similarity, typical_nearest, worst_links


@dataclass(frozen=True, eq=False)
class SimilarityMatrix:
    S: Floats  # with zeros on the diagonal, where each run sees its own preferences

    @classmethod
    def of(
        cls, S: "ArrayLike | SimilarityMatrix", *, copy: bool = True, warn: bool = True
    ) -> "SimilarityMatrix":
        """`copy=False` uses the caller's array if it can, and it must then never be changed.

        `warn=False` is for similarities that are known not to be distances.
        """
        if isinstance(S, SimilarityMatrix):
            return S
        return cls(frozen(checked_similarity(S, copy=copy, warn=warn)))

    @classmethod
    def of_points(
        cls, points: ArrayLike, metric: Metric = "sqeuclidean", *, standardize: bool = False
    ) -> "SimilarityMatrix":
        return cls.of(similarities(points, metric, standardize=standardize), copy=False)

    def __len__(self) -> int:
        return len(self.S)

    @cached_property
    def median(self) -> float:
        return median_similarity(self.S)

    @cached_property
    def sizes(self) -> Sizes:
        return Sizes.of(self.S, typical_nearest(self.S, self.best_links))

    @cached_property
    def has_missing_links(self) -> bool:
        return bool(self.S.min() == -np.inf)

    @cached_property
    def best_links(self) -> Floats:
        """Each point's highest similarity to another, or −∞ if it has no link."""
        return frozen(np.concatenate([band.max(axis=1) for _, band in link_bands(self.S)]))

    @cached_property
    def extremes(self) -> tuple[float, float]:
        """The worst and the best link, or zeros if there is none."""
        worst = min(float(worst_links(band).min()) for _, band in link_bands(self.S))
        return (worst, float(self.best_links.max())) if worst < np.inf else (0.0, 0.0)

    @cached_property
    def neighbours(self) -> ActivePairs:
        """The pairs that every pruned run starts from."""
        return ActivePairs.of_neighbours(self.S, self.best_links)

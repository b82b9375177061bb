"""From a dataset and its settings to a run: the one path for page, lessons and command line."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from aplab.engine import AffinityPropagation, similarities
from aplab.engine.arrays import Floats
from aplab.engine.problem import links, median_similarity, typical_nearest
from aplab.engine.propagation import DEFAULT_DAMPING
from aplab.engine.similarity import Metric

from .dataset import Dataset


@dataclass(frozen=True)
class Settings:
    preference: float | None = None  # None follows the median similarity
    damping: float = DEFAULT_DAMPING
    metric: Metric = "sqeuclidean"
    standardize: bool = False
    naive_stop: bool = False  # scikit-learn's stopping rule, to show what is wrong with it

    @property
    def measure(self) -> tuple[Metric, bool]:
        """What the similarities depend on."""
        return self.metric, self.standardize


class Similarities:
    """A dataset's similarity matrix, which changes of preference and damping leave alone."""

    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        self.dataset = dataset
        if dataset.points is not None:
            self.S = similarities(dataset.points, settings.metric, standardize=settings.standardize)
        elif dataset.similarity is not None:
            self.S = dataset.similarity
        else:
            raise ValueError("A dataset needs points or similarities.")

    @cached_property
    def median(self) -> float:
        return median_similarity(self.S)

    def preferences(self, shared: float | None) -> Floats:
        """One finite preference per point."""
        shared = self.median if shared is None else shared
        own = self.dataset.own_preferences
        if own is None:
            return np.full(len(self.S), shared)
        values = np.where(np.isnan(own), shared, own)
        if np.isinf(own).any():
            worst, best, margin = self._extremes
            # Above every similarity a point always prefers itself. Far enough below them,
            # not even every other point's vote could pay for it.
            ordinary = np.append(values[np.isfinite(values)], worst)
            values[own == np.inf] = best + margin
            values[own == -np.inf] = ordinary.min() - len(own) * (best - ordinary.min() + margin)
        return values

    def fixed_preferences(self, shared: float | None) -> Floats | None:
        """The points' own preferences, with NaN for those that follow the shared one."""
        own = self.dataset.own_preferences
        return None if own is None else np.where(np.isnan(own), np.nan, self.preferences(shared))

    def start_run(self, settings: Settings) -> AffinityPropagation:
        preferences = self.preferences(settings.preference)
        return AffinityPropagation.from_similarity(
            self.S, preferences, settings.damping, naive_stop=settings.naive_stop
        )

    @cached_property
    def _extremes(self) -> tuple[float, float, float]:
        values = links(self.S)
        worst, best = (values.min(), values.max()) if values.size else (0.0, 0.0)
        return float(worst), float(best), typical_nearest(self.S)


def with_preferences(
    dataset: Dataset, settings: Settings, values: Floats | None
) -> tuple[Dataset, Settings]:
    """Give each point its preference. If all are the same, that is simply the shared one."""
    if values is not None and np.isfinite(values[0]) and (values == values[0]).all():
        return replace(dataset, own_preferences=None), replace(
            settings, preference=float(values[0])
        )
    if values is not dataset.own_preferences:
        dataset = replace(dataset, own_preferences=values)
    return dataset, settings

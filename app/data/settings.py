"""From a dataset and its settings to a run: the one path for page, lessons and command line."""

from dataclasses import dataclass, replace

import numpy as np

from aplab.engine import AffinityPropagation, SimilarityMatrix
from aplab.engine.arrays import Floats
from aplab.engine.convergence import NAIVE_LIMIT, NAIVE_WINDOW
from aplab.engine.propagation import DEFAULT_DAMPING, Options
from aplab.engine.similarity import Metric

from .dataset import Dataset
from .globe import latitude_first


@dataclass(frozen=True)
class Settings:
    preference: float | None = None  # None follows the median similarity
    damping: float = DEFAULT_DAMPING
    metric: Metric = "sqeuclidean"
    standardize: bool = False
    naive_stop: bool = False  # scikit-learn's stopping rule, to show what is wrong with it
    convergence_iter: int = NAIVE_WINDOW  # these two are that rule's
    max_iter: int = NAIVE_LIMIT

    @property
    def measure(self) -> tuple[Metric, bool]:
        """What the similarities depend on."""
        return self.metric, self.standardize

    @property
    def stopping(self) -> Options:
        """For the engine, which counts the repeats of a set of exemplars, and not its showings."""
        if not self.naive_stop:
            return {}
        repeats = self.convergence_iter - 1
        return {"naive_stop": True, "stable_for": repeats, "max_iterations": self.max_iter}


class Similarities:
    """A dataset's similarity matrix, which changes of preference and damping leave alone."""

    def __init__(self, dataset: Dataset, settings: Settings) -> None:
        self.dataset = dataset
        if dataset.points is None:
            self.matrix = SimilarityMatrix.of(dataset.values, warn=False)
        elif settings.metric == "great-circle":
            self.matrix = SimilarityMatrix.of_points(latitude_first(dataset), settings.metric)
        else:
            metric, standardize = settings.measure
            self.matrix = SimilarityMatrix.of_points(
                dataset.points, metric, standardize=standardize
            )

    @property
    def median(self) -> float:
        return self.matrix.median

    def preferences(self, shared: float | None) -> Floats:
        """One finite preference per point."""
        shared = self.median if shared is None else shared
        own = self.dataset.own_preferences
        if own is None:
            return np.full(len(self.matrix), shared)
        values = np.where(np.isnan(own), shared, own)
        if np.isinf(own).any():
            (worst, best), margin = self.matrix.extremes, self.matrix.sizes.nearest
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
            self.matrix, preferences, settings.damping, **settings.stopping
        )


def with_preferences(
    dataset: Dataset, settings: Settings, values: Floats | None
) -> tuple[Dataset, Settings]:
    """Give each point its preference. If all are the same, that is simply the shared one."""
    if values is not None and np.isfinite(values[0]) and (values == values[0]).all():
        return dataset.weighted(None), replace(settings, preference=float(values[0]))
    return dataset.weighted(values), settings

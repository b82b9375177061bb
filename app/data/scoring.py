"""The engine's scores, as they apply to a dataset."""

from aplab.engine.arrays import Indices
from aplab.engine.scores import adjusted_rand_index, silhouette

from .dataset import Dataset
from .settings import Settings, Similarities


def is_squared(dataset: Dataset, settings: Settings) -> bool:
    """Are the similarities minus the squared distances between coordinates?"""
    return dataset.points is not None and settings.metric == "sqeuclidean"


def silhouette_of(similarities: Similarities, settings: Settings, labels: Indices) -> float | None:
    squared = is_squared(similarities.dataset, settings)
    return silhouette(similarities.matrix, labels, squared=squared)


def agreement(dataset: Dataset, labels: Indices) -> float | None:
    """The adjusted Rand index, among the points whose class is known."""
    known = [point for point, name in enumerate(dataset.classes) if name]
    if len(known) < 2:
        return None
    return adjusted_rand_index([dataset.classes[point] for point in known], labels[known].tolist())

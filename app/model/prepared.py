"""A dataset under one similarity: all that stays the same while the sliders move."""

from functools import cached_property

from aplab.app.data.dataset import Dataset
from aplab.app.data.projection import layout
from aplab.app.data.settings import Settings, Similarities
from aplab.engine.arrays import Floats
from aplab.engine.scale import PreferenceScale

from .cache import ITEM_BYTES, Cache

SMALL_POINTS = 100


class PreparedData:
    def __init__(self, dataset: Dataset, settings: Settings, results: Cache) -> None:
        self.dataset = dataset
        self.similarities = Similarities(dataset, settings)
        on_globe = settings.metric == "great-circle"
        self.layout = layout(dataset, standardize=settings.standardize, on_globe=on_globe)
        self.is_drawable = self.layout.is_exact and not settings.standardize
        self.results = results  # of sweeps and searches
        self.id = object()  # stands for these data in a key, without keeping them alive

    @cached_property
    def scale(self) -> PreferenceScale:
        return PreferenceScale.of(self.similarities.matrix)

    def drawable_points(self) -> Floats:
        if self.dataset.points is None or not self.is_drawable:
            raise ValueError("This picture is not the data themselves, so it cannot be drawn on.")
        return self.dataset.points


def is_small(dataset: Dataset) -> bool:
    """Work on small data is worth keeping for later, and for other visitors."""
    return len(dataset) <= SMALL_POINTS and dataset.nbytes <= ITEM_BYTES


def prepare(dataset: Dataset, settings: Settings, cache: Cache) -> PreparedData:
    def make() -> PreparedData:
        return PreparedData(dataset, settings, cache.another(64))

    return cache.get_or_make((dataset, settings.measure), make) if is_small(dataset) else make()

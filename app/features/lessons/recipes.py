"""From a lesson's description of a run to the app's own setup."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from aplab.app.data.catalog import example
from aplab.app.data.dataset import Dataset, column_names
from aplab.app.data.settings import Settings
from aplab.app.model.setup import Setup, Source

from .format import Recipe

ORDERS = {"force": math.inf, "forbid": -math.inf}


def setup_of(recipe: Recipe) -> Setup:
    dataset = _dataset(
        recipe.example,
        recipe.size,
        recipe.seed,
        tuple((recipe.points or {}).items()),
        recipe.scale,
        tuple(recipe.own_preferences.items()),
    )
    preference = dataset.preference if recipe.preference is None else recipe.preference
    settings = Settings(
        preference=None if isinstance(preference, str) else preference,
        damping=recipe.damping,
        metric=recipe.similarity or dataset.metric,
        naive_stop=recipe.naive_stop,
    )
    if recipe.example and recipe.scale == 1:
        return Setup(dataset, settings, Source(recipe.example, recipe.size, recipe.seed))
    return Setup(dataset, settings)


def index_of(dataset: Dataset, name: str) -> int:
    if name not in dataset.names:
        raise ValueError(f"There is no point “{name}”.")
    return dataset.names.index(name)


@lru_cache(maxsize=64)  # visitors share a run only if they share its dataset
def _dataset(
    key: str | None,
    size: int | None,
    seed: int,
    points: tuple[tuple[str, tuple[float, ...]], ...],
    scale: float,
    own_preferences: tuple[tuple[str, str | float], ...],
) -> Dataset:
    if bool(key) == bool(points):
        raise ValueError("The run needs either an example or points.")
    dataset = example(key, size, seed) if key else _typed_in(dict(points))
    if scale != 1:
        if dataset.points is None:
            raise ValueError("Only data with coordinates can be scaled.")
        title = f"{dataset.title} × {scale:g}"
        dataset = replace(dataset, title=title, points=dataset.points * scale)
    if own_preferences:
        own = np.full(len(dataset), np.nan)
        for name, value in own_preferences:
            own[index_of(dataset, name)] = ORDERS[value] if isinstance(value, str) else value
        dataset = replace(dataset, own_preferences=own)
    return dataset


def _typed_in(points: dict[str, tuple[float, ...]]) -> Dataset:
    width, *others = {len(coordinates) for coordinates in points.values()}
    if others:
        raise ValueError("Every point needs the same number of coordinates.")
    table = np.array(list(points.values()), dtype=np.float64)
    return Dataset("Lesson points", tuple(points), table, columns=column_names(width))

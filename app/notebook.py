"""The visualizer for notebooks and Panel apps."""

import sys
import time
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

import pandas as pd
import panel as pn
from numpy.typing import ArrayLike

from aplab.app.data.dataset import Dataset, column_names
from aplab.app.data.limits import PAGE_POINTS
from aplab.app.data.settings import Settings, with_preferences
from aplab.app.data.words import unique
from aplab.app.hosts.panel.lab import Lab
from aplab.app.model.setup import Setup, Source
from aplab.app.reading.labels import tidy
from aplab.engine.checks import (
    checked_damping,
    checked_points,
    checked_preference,
    checked_similarity,
)
from aplab.engine.notation import letter_names
from aplab.engine.similarity import Metric

Table = ArrayLike | pd.DataFrame


def show(
    points: Table | None = None,
    *,
    similarity: Table | None = None,
    names: Iterable[object] | None = None,
    preference: ArrayLike | None = None,
    damping: float = Settings.damping,
    metric: Metric = Settings.metric,
    standardize: bool = False,
) -> Lab:
    """The visualizer for some points, as a Panel component.

    `points` is an array or a DataFrame with a row for each point; give a square `similarity`
    matrix instead, or neither for the first example. A DataFrame's numeric columns are the
    coordinates, and its index names the points unless `names` does. `preference` is one number
    or one for each point, and by default the median similarity.
    """
    if points is None and similarity is None and names is None:
        setup = Setup.of_example(Source.opening())
    else:
        setup = Setup(_dataset(points, similarity, names), Settings())
    own = None if preference is None else checked_preference(preference, len(setup.dataset))
    settings = Settings(damping=checked_damping(damping), metric=metric, standardize=standardize)
    dataset, settings = with_preferences(setup.dataset, settings, own)
    setup = Setup(dataset, settings, setup.source)
    lab = Lab(setup, sizing_mode="stretch_width")
    # One cell's output holds the scripts, since two copies collide when the page is reloaded.
    # Running that cell again discards them. They are inline, so that no network is needed.
    if "IPython" in sys.modules and _running_cell() == _first_cell():
        pn.extension(inline=True)
        if pn.config.comms != "default":  # jupyter_bokeh draws without waiting for the scripts
            time.sleep(1)
    return lab


def _running_cell() -> object:
    """The cell's id, or None where the front end does not tell."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return getattr(shell, "parent_header", {}).get("metadata", {}).get("cellId")


_first_cell = cache(_running_cell)


def _dataset(
    points: Table | None, similarity: Table | None, names: Iterable[object] | None
) -> Dataset:
    table = similarity if points is None else points
    if table is None or (points is not None and similarity is not None):
        raise ValueError("Give either points or a similarity matrix.")
    columns: tuple[str, ...] = ()
    note = ""
    if isinstance(table, pd.Series):
        table = table.to_frame()
    if isinstance(table, pd.DataFrame):
        if names is None and not table.index.equals(pd.RangeIndex(len(table))):
            names = table.index
        if points is None and set(table.columns) == set(table.index):
            table = table.loc[:, table.index]
        numeric = table.select_dtypes(["number", "bool"], exclude="timedelta")
        if numeric.columns.empty:
            raise ValueError("The DataFrame has no numeric columns.")
        if unused := ", ".join(map(str, table.columns.difference(numeric.columns, sort=False))):
            note = f"Left out, as not numeric: {unused}."
        columns = tuple(map(str, numeric.columns))
        table = numeric.astype(float).to_numpy()
    values = checked_similarity(table) if points is None else checked_points(table)
    if len(values) > PAGE_POINTS:
        raise ValueError(
            f"The visualizer takes at most {PAGE_POINTS:,} points, not {len(values):,}. "
            "Take a sample, or use aplab.engine.AffinityPropagation."
        )
    dataset = Dataset("My data", _names(names, len(values)), note=note)
    if points is None:
        return replace(dataset, similarity=values)
    return replace(dataset, points=values, columns=columns or column_names(values.shape[1]))


def _names(given: Iterable[object] | None, count: int) -> tuple[str, ...]:
    if given is None:
        return letter_names(count)
    names = [tidy(str(name)) or "?" for name in given]
    if len(names) != count:
        raise ValueError(f"There are {len(names):,} names for {count:,} points.")
    return unique(names)

"""The visualizer for notebooks and Panel apps."""

import sys
import time
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import panel as pn
from numpy.typing import ArrayLike

from aplab.app.data import fitted
from aplab.app.data.dataset import Dataset, column_names
from aplab.app.data.globe import is_headed_as_places
from aplab.app.data.limits import PAGE_POINTS
from aplab.app.data.settings import Settings, Similarities, with_preferences
from aplab.app.data.words import listed, unique
from aplab.app.hosts.panel.lab import Lab
from aplab.app.model.setup import Setup, Source
from aplab.app.reading.labels import CLASS, is_label, tidy
from aplab.app.reading.numbers import are_whole
from aplab.engine.checks import (
    checked_damping,
    checked_points,
    checked_preference,
    checked_similarity,
)
from aplab.engine.similarity import Metric, similarities

Table = ArrayLike | pd.DataFrame
Labels = Iterable[object] | str | None


def show(
    points: Table | None = None,
    *,
    similarity: Table | None = None,
    names: Iterable[object] | None = None,
    labels: Labels = None,
    preference: ArrayLike | None = None,
    damping: float = Settings.damping,
    metric: Metric | None = None,
    standardize: bool = False,
    like: fitted.Model | None = None,
) -> Lab:
    """The visualizer for some points, as a Panel component.

    `points` is an array or a DataFrame with a row for each point; give a square `similarity`
    matrix instead, or neither for the first example. A DataFrame's numeric columns are the
    coordinates, and its index names the points unless `names` does. `labels` are the known
    classes, or the name of their column. `preference` is one number or one for each point, and by
    default the median similarity. `like` is a fitted scikit-learn `AffinityPropagation`, whose
    settings are used instead.
    """
    settings = Settings(None, checked_damping(damping), metric or Settings.metric, standardize)
    if like is not None:
        if preference is not None or settings != Settings():
            raise ValueError(
                "`like` brings the preference, damping and similarity: leave them out."
            )
        setup = _setup_like(like, points, similarity, names, labels)
    elif all(given is None for given in (points, similarity, names, labels)):
        example = Setup.of_example(Source.opening())
        setup = replace(_setup(example.dataset, settings, preference), source=example.source)
    else:
        points, labels, note = _without_labels(points, labels)
        dataset = _dataset(points, similarity, names, labels)
        if not (metric or standardize) and is_headed_as_places(dataset):
            settings, note = (
                replace(settings, metric="great-circle"),
                f"{note} Places on the globe.",
            )
        dataset = replace(dataset, note=f"{dataset.note} {note}".strip())
        setup = _setup(dataset, settings, preference)
    lab = Lab(setup, sizing_mode="stretch_width")
    if like is not None:
        lab.session.state.look(tab="data")  # where the verdict is
        lab.iteration = like.n_iter_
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


def _setup(dataset: Dataset, settings: Settings, preference: ArrayLike | None) -> Setup:
    own = None if preference is None else checked_preference(preference, len(dataset))
    return Setup(*with_preferences(dataset, settings, own))


def _setup_like(
    model: fitted.Model,
    points: Table | None,
    similarity: Table | None,
    names: Iterable[object] | None,
    labels: Labels,
) -> Setup:
    fitted.check_fitted(model)
    if model.affinity == "precomputed" and similarity is None:
        points, similarity = None, points
    dataset = _dataset(points, similarity, names, labels)
    if len(model.labels_) != len(dataset):
        raise ValueError(
            f"The model was fitted on {len(model.labels_):,} points, not {len(dataset):,}."
        )
    settings = fitted.settings_of(model)
    S = similarities(dataset.values) if similarity is None else np.asarray(similarity, float)
    setup = _setup(dataset, settings, fitted.preference_of(model, S))
    verdict = fitted.verdict(model, Similarities(setup.dataset, settings), setup.settings)
    note = f"{verdict} {dataset.note}".strip()
    return replace(setup, dataset=replace(setup.dataset, note=note))


def _without_labels(points: Table | None, labels: Labels) -> tuple[Table | None, Labels, str]:
    """As in a file, whole numbers under a heading such as `id` or `class` are no coordinates."""
    if not isinstance(points, pd.DataFrame):
        return points, labels, ""
    numeric = points.select_dtypes("number", exclude="timedelta")
    given = labels if isinstance(labels, str) else None
    found = [
        heading
        for heading, values in numeric.items()
        if heading != given
        and is_label(str(heading))
        and are_whole(values.to_numpy(np.float64, na_value=np.nan))
    ]
    if not 0 < len(found) < len(numeric.columns):
        return points, labels, ""
    if labels is None and (classes := [name for name in found if CLASS.fullmatch(str(name))]):
        labels = numeric[classes[0]]
    return points.drop(columns=found), labels, f"Not coordinates: {listed(map(str, found))}."


def _dataset(
    points: Table | None,
    similarity: Table | None,
    names: Iterable[object] | None,
    labels: Labels,
) -> Dataset:
    table = similarity if points is None else points
    if table is None or (points is not None and similarity is not None):
        raise ValueError("Give either points or a similarity matrix.")
    columns: tuple[str, ...] = ()
    note = ""
    if isinstance(table, pd.Series):
        table = table.to_frame()
    if isinstance(labels, str):
        if not (isinstance(table, pd.DataFrame) and labels in table.columns):
            raise ValueError(f"There is no column {labels!r} to take the labels from.")
        table, labels = table.drop(columns=labels), table[labels]
    if isinstance(labels, pd.DataFrame) and len(labels.columns) == 1:
        labels = labels.iloc[:, 0]
    if isinstance(table, pd.DataFrame):
        if isinstance(labels, pd.Series):
            table, labels = _matched(table, labels)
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
    dataset = Dataset(
        "My data", _names(names, len(values)), classes=_classes(labels, len(values)), note=note
    )
    if points is None:
        return replace(dataset, similarity=values)
    return replace(dataset, points=values, columns=columns or column_names(values.shape[1]))


def _names(given: Iterable[object] | None, count: int) -> tuple[str, ...]:
    if given is None:
        return tuple(map(str, range(count)))
    names = [tidy(str(name)) or "?" for name in given]
    if len(names) != count:
        raise ValueError(f"There are {len(names):,} names for {count:,} points.")
    return unique(names)


def _matched(
    table: pd.DataFrame, labels: "pd.Series[Any]"
) -> tuple[pd.DataFrame, "pd.Series[Any]"]:
    """The labels in the order of the rows, and the table without them, if they are its column."""
    if labels.index.is_unique and set(labels.index) == set(table.index):
        labels = labels.loc[table.index]
    is_column = labels.name in table.columns and labels.equals(table[labels.name])
    return table.drop(columns=labels.name) if is_column else table, labels


def _classes(labels: Iterable[object] | None, count: int) -> tuple[str, ...]:
    if labels is None:
        return ()
    values = np.array([*labels] if isinstance(labels, Iterable) else [], dtype=object)
    if values.shape not in ((count,), (count, 1)):
        raise ValueError(f"There must be one label for each of the {count:,} points.")
    return tuple("" if pd.isna(value) else _class_name(value) for value in values.ravel())


def _class_name(value: object) -> str:
    """One missing label turns whole numbers into floats."""
    return str(value).removesuffix(".0") if isinstance(value, float) else tidy(str(value))

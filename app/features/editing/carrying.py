"""A visitor's edits, carried from one reading of a file to the next."""

from dataclasses import replace

import numpy as np

from aplab.app.data.dataset import Dataset
from aplab.app.data.words import unique


def carried_over(edited: Dataset, before: Dataset, after: Dataset) -> Dataset:
    """`edited` began as `before`, and `after` has the same rows read in another way."""
    if len(before) != len(after):
        return after
    row_of = {name: row for row, name in enumerate(before.names)}
    rows = np.array([row_of.get(name, -1) for name in edited.names])
    is_read = rows >= 0  # the others were drawn
    names = [after.names[r] if r >= 0 else name for r, name in zip(rows, edited.names, strict=True)]

    own, old, new = (data.preferences_or_nan() for data in (edited, before, after))
    if not np.array_equal(old, new, equal_nan=True):  # another column of preferences was chosen
        own = np.where(is_read & ~np.isinf(own), new[rows], own)

    if edited.points is None or after.points is None:
        return replace(after, names=unique(names)).weighted(own)
    points, columns = edited.points, edited.columns
    if after.columns != before.columns:
        points, columns = np.where(is_read[:, None], after.points[rows], np.nan), after.columns
        for place, column in enumerate(columns):
            if column in edited.columns:
                points[:, place] = edited.points[:, edited.columns.index(column)]
    if np.isnan(points).any():
        raise ValueError("Your added points have no value in that column. Erase them first.")
    return replace(after, names=unique(names), points=points, columns=columns).weighted(own)

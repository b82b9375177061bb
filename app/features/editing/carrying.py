"""A visitor's edits, carried from one reading of a file to the next."""

from dataclasses import replace

import numpy as np

from aplab.app.data.dataset import Dataset
from aplab.app.data.words import unique


def carried_over(edited: Dataset, before: Dataset, after: Dataset, *, rename: bool) -> Dataset:
    """`edited` began as `before`, and `after` is the same table read in another way."""
    if edited.points is None or not after.rows:
        return _whole(edited, before, after)

    # Each point by its row in the file, or if it was drawn by a number below 0.
    row_of = dict(zip(before.lettered().names, before.rows, strict=True))
    rows = edited.rows or tuple(row_of.get(name, 0) for name in edited.names)
    in_edited = {row or -1 - item: item for item, row in enumerate(rows)}
    in_after = {row: item for item, row in enumerate(after.rows)}
    deleted = set(before.rows) - set(rows)
    keys = [row for row in after.rows if row not in deleted] + [key for key in in_edited if key < 0]
    if not keys:
        raise ValueError("None of the remaining points would be left.")
    mine = edited.picked([in_edited.get(key, -1) for key in keys])
    read = after.picked([in_after.get(key, -1) for key in keys])

    names = zip(*((read.names, mine.names) if rename else (mine.names, read.names)), strict=True)
    points = read.values.copy()
    for place, column in enumerate(after.columns):
        if column in edited.columns:
            moved = mine.values[:, edited.columns.index(column)]
            points[:, place] = np.where(np.isnan(moved), points[:, place], moved)
    if np.isnan(points).any():
        raise ValueError("Your added points have no value in that column. Erase them first.")
    is_new = [key not in in_edited for key in keys]
    own = np.where(is_new, read.preferences_or_nan(), mine.preferences_or_nan())
    return replace(read, names=unique(a or b for a, b in names), points=points).weighted(own)


def with_column_of_preferences(dataset: Dataset, read: Dataset) -> Dataset:
    """Forced and forbidden points stay so, and drawn ones keep what they have."""
    own, listed = dataset.preferences_or_nan(), read.preferences_or_nan()
    by_row = dict(zip(read.rows, listed, strict=False))
    new = [by_row.get(row, old) for row, old in zip(dataset.rows, own, strict=False)]
    return dataset.weighted(np.where(np.isinf(own), own, new or own))


def _whole(edited: Dataset, before: Dataset, after: Dataset) -> Dataset:
    """Similarities, or points that are columns, are read afresh. Their preferences stay."""
    if len(edited) == len(before) == len(after):
        names = edited.names if before.names == after.names else after.names
        old, new = before.preferences_or_nan(), after.preferences_or_nan()
        own = edited.preferences_or_nan()
        is_kept = np.isinf(own) | np.array_equal(old, new, equal_nan=True)
        return replace(after, names=names).weighted(np.where(is_kept, own, new))
    by_name = dict(zip(edited.names, edited.preferences_or_nan(), strict=True))
    return after.weighted(np.array([by_name.get(name, np.nan) for name in after.names]))

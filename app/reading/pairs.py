"""Rows of i, k and s(i,k), as Frey and Dueck publish their problems."""

import re
import unicodedata
from dataclasses import replace

import numpy as np

from aplab.app.data.dataset import Dataset
from aplab.app.data.errors import ReadError
from aplab.app.data.limits import check_points
from aplab.app.data.options import ReadOptions, Values
from aplab.app.data.words import listed
from aplab.app.reading import similarities
from aplab.app.reading.columns import are_whole, counts_rows, is_headed_as_id
from aplab.app.reading.labels import AXIS
from aplab.app.reading.table import Table
from aplab.engine.arrays import Floats, Indices
from aplab.engine.notation import counted

END_HEADINGS = (
    ("i", "k"),
    ("i", "j"),
    ("from", "to"),
    ("source", "target"),
    ("origin", "destination"),
)
_DISTANCE = re.compile(r"d$|dist|dissim|cost|.*time|minutes|hours|km|miles", re.IGNORECASE)
_SIMILARITY = re.compile(r"s$|s\(|sim|affinity|corr", re.IGNORECASE)


def pair_columns(table: Table) -> list[int] | None:
    if headed := _headed_columns(table):
        return headed
    width = len(table.labels)
    if width == 4 and is_headed_as_id(table, 0) and counts_rows(table.values[:, 0]):
        return [1, 2, 3]
    return [0, 1, 2] if width == 3 else None


def may_be_pairs(table: Table) -> bool:
    """As far as the first rows can tell."""
    columns = pair_columns(table)
    if columns is None or columns[2] not in table.numeric:
        return False
    if _headed_columns(table):
        return True
    if any(AXIS.fullmatch(table.headings[column]) for column in columns[:2]):
        return False
    if not _is_numbered(table, columns):
        return not any(column in table.numeric for column in columns[:2])
    ends = table.values[:, columns[:2]]
    ends = ends[~np.isnan(ends)]
    return are_whole(ends) and bool((ends >= 0).all())


def is_pairs(table: Table) -> bool | None:
    """None where it could as well be points whose first two coordinates are whole numbers."""
    columns = pair_columns(table)
    if columns is None or not may_be_pairs(table):
        return False
    if _headed_columns(table):
        return True
    if not _is_numbered(table, columns):
        first, second = (set(table.texts(column)[:50_000]) for column in columns[:2])
        return len(table) > 1 and 2 * len(first & second) >= min(len(first), len(second))
    rows = table.values[:, columns]
    return _numbers_are_pairs(rows[~np.isnan(rows).any(axis=1)], table.has_header)


def _numbers_are_pairs(rows: Floats, has_header: bool) -> bool | None:
    own = rows[:, 0] == rows[:, 1]
    if (~own).sum() < 2:
        return False
    ids = np.unique(rows[:, :2])
    count = len(ids)
    i, k = np.searchsorted(ids, rows[~own, :2].T)
    s = rows[~own, 2]
    pairs = _distinct(i * count + k)
    if len(pairs) < 0.8 * len(s):
        return False
    mutual = 2 * len(pairs) - len(_distinct(np.concatenate([pairs, k * count + i])))
    two_way = 2 * mutual >= len(pairs)
    complete = count > 2 and len(pairs) == count * (count - 1)
    covering = ids[0] <= 1 and count >= 0.9 * (ids[-1] - ids[0] + 1)
    # An id column has no repeats, while a point of a network has several links.
    reused = max(len(_distinct(i)), len(_distinct(k))) < len(s) and len(s) >= count
    negative = bool((s <= 0).all() and (s < 0).any())
    # Heights over a grid would vary along the diagonal, and list it among the other rows.
    not_a_grid = len(np.unique(rows[own, 2])) <= 1 or not own[: len(s)].any()

    if not_a_grid and complete and (covering or negative) and (rows[own, 2] <= 0).all():
        return True
    if not_a_grid and negative and reused and (covering or two_way):
        return True
    listed_in_order = not own.any() and bool((np.diff(i) >= 0).all())
    if covering and reused and (complete or len(s) >= 200):
        return None
    if has_header:
        return False
    if negative and (two_way or reused or (ids[0] <= 1 and listed_in_order and i[0] == i[1])):
        return None
    if covering and reused and (listed_in_order or (mutual == len(pairs) and count > 2)):
        return None
    return False


def read_pairs(
    table: Table, title: str, options: ReadOptions, max_points: int
) -> tuple[Dataset, ReadOptions]:
    columns = pair_columns(table)
    if columns is None:
        raise ReadError(
            "Pairs need three columns (two points and their similarity), but this table has "
            f"{len(table.labels)}."
        )
    if _is_numbered(table, columns):
        names, (i, k) = _numbered_ends(table, columns[:2], max_points)
    else:
        names, (i, k) = _named_ends(table, columns[:2], max_points)
    s = table.values[:, columns[2]]
    table.refuse(similarities.unusable(s), columns[2:])

    links = np.full((len(names), len(names)), np.nan)
    links[i, k] = s
    if (overwritten := links[i, k] != s).any():
        first = overwritten.argmax()
        last = np.flatnonzero((i == i[first]) & (k == k[first]))[-1]
        raise ReadError(
            f"Rows {table.row_numbers[first]} and {table.row_numbers[last]} give different "
            f"values for the pair {names[i[first]]}, {names[k[first]]}."
        )
    diagonal = links.diagonal().copy()
    np.fill_diagonal(links, np.nan)
    one_way = bool(np.isnan(links[k, i]).all())
    values = (
        options.values
        or _headed_values(table.headings[columns[2]], s)
        or similarities.decide_values(links, diagonal)
    )
    table.refuse(
        similarities.impossible(s, values) & (i != k), columns[2:], similarities.advice(values)
    )
    similarity, preferences, note = similarities.as_similarity(links, diagonal, values)
    note = f"{counted(len(table), 'pair')} among {counted(len(names), 'point')}, as {note}"
    note += _lookalikes(names)
    if left_out := [label for column, label in enumerate(table.labels) if column not in columns]:
        note += f"; left out {listed(left_out)}"
    if one_way:
        note += "; no pair is listed in both directions, so every link is one-way"
    dataset = Dataset(title, names, similarity=similarity, own_preferences=preferences, note=note)
    return dataset, replace(options, values=values, columns=None)


def _distinct(values: Indices) -> Indices:
    """np.unique hashes integers, which is many times slower than sorting when few repeat."""
    ordered = np.sort(values)
    distinct: Indices = ordered[np.diff(ordered, prepend=-1) > 0]
    return distinct


def _headed_columns(table: Table) -> list[int] | None:
    """Headings such as from and to mark pairs, in any order and among other columns."""
    headings = [heading.casefold() for heading in table.headings]
    if {"i", "j", "k"} <= set(headings) or "z" in headings:
        return None
    for pair in END_HEADINGS:
        if set(pair) <= set(headings):
            ends = [headings.index(heading) for heading in pair]
            rest = [c for c in table.numeric if c not in ends and not is_headed_as_id(table, c)]
            if len(rest) > 1:
                rest = [
                    c
                    for c in rest
                    if _SIMILARITY.match(headings[c]) or _DISTANCE.match(headings[c])
                ]
            return ends + rest if len(rest) == 1 else None
    return None


def _lookalikes(names: tuple[str, ...]) -> str:
    seen: dict[str, str] = {}
    for name in names:
        plain = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
        if seen.setdefault(plain, name) != name:
            return f"; “{seen[plain]}” and “{name}” count as different points"
    return ""


def _is_numbered(table: Table, columns: list[int]) -> bool:
    return all(column in table.numeric for column in columns[:2])


def _headed_values(heading: str, s: Floats) -> Values | None:
    if _DISTANCE.match(heading) and (s >= 0).all():
        return "distance"
    return "similarity" if _SIMILARITY.match(heading) else None


def _numbered_ends(
    table: Table, columns: list[int], max_points: int
) -> tuple[tuple[str, ...], Indices]:
    ends = table.values[:, columns]
    table.refuse(
        ~(ends >= 0) | (ends != np.round(ends)), columns, "Points are numbered from 0 or from 1."
    )
    first = min(1, int(ends.min()))
    table.refuse(ends - first >= max_points, columns, f"The limit is {max_points:,} points.")
    numbers = ends.T.astype(np.intp)
    ids = np.flatnonzero(np.bincount(numbers.ravel()))
    # A few unlisted numbers are points without links; many mean that the numbers are just labels.
    if 2 * len(ids) > ids[-1]:
        ids = np.arange(first, ids[-1] + 1)
    return tuple(map(str, ids)), np.searchsorted(ids, numbers)


def _named_ends(
    table: Table, columns: list[int], max_points: int
) -> tuple[tuple[str, ...], Indices]:
    first, second = (table.texts(column) for column in columns)
    index = {name: place for place, name in enumerate(dict.fromkeys(first + second))}
    if "" in index:
        table.refuse(
            np.array([[not a, not b] for a, b in zip(first, second, strict=True)]), columns
        )
    check_points(len(index), max_points)
    ends = [np.fromiter(map(index.__getitem__, names), np.intp) for names in (first, second)]
    return tuple(index), np.array(ends)

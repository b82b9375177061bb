"""Rows of i, k and s(i,k), as Frey and Dueck publish their problems."""

import re
from unicodedata import normalize

import numpy as np

from aplab.app.data.dataset import Dataset
from aplab.app.data.errors import NeedsChoice, ReadError
from aplab.app.data.limits import check_points
from aplab.app.data.options import ReadOptions, Values
from aplab.app.reading.labels import AXIS
from aplab.app.reading.numbers import are_whole
from aplab.app.reading.similarities import decide_values, refuse_impossible, with_links
from aplab.app.reading.table import Found, Table
from aplab.engine.arrays import Indices
from aplab.engine.notation import counted

END_HEADINGS = ("i k", "i j", "from to", "source target", "origin destination")
_DISTANCE = re.compile(r"d$|dist|dissim|cost|.*time|minutes|hours|km|miles", re.IGNORECASE)
_SIMILARITY = re.compile(r"s$|s\(|sim|affinity|corr", re.IGNORECASE)


def is_pairs(table: Table) -> bool | None:
    """None where it could as well be points whose first two coordinates are whole numbers."""
    if _headed_columns(table):
        return True
    if not (columns := pair_columns(table)) or columns[2] not in table.numeric:
        return False
    if not {*columns[:2]} & {*table.numeric}:
        first, second = (set(table.texts(column)) for column in columns[:2])
        return len(table) > 1 and 2 * len(first & second) >= min(len(first), len(second))
    ends = table.values[:, columns[:2]]
    if AXIS.fullmatch(table.headings[columns[0]]) or not are_whole(ends) or (ends < 0).any():
        return False

    i, k, s = table.values[:, columns][~np.isnan(table.values[:, columns]).any(axis=1)].T
    ids, links = np.unique([i, k]), s[i != k]
    # In a network few pairs are listed twice, and points recur.
    repeats = np.count_nonzero(np.diff(np.sort(i * (ids.max(initial=0) + 1) + k)) == 0)
    if len(links) < 2 or repeats > 0.2 * len(s) or len(np.unique(i)) == len(s):
        return None if len(links) > 1 and (s < 0).all() and len(ids) <= len(s) + 1 else False
    is_numbered, is_negative = ids[0] <= 1 and len(ids) >= 0.9 * ids[-1], (links <= 0).all()
    # Depths over a grid would vary along the diagonal, and list it among the other rows.
    is_grid = len(np.unique(s[i == k])) > 1 and (i == k)[: len(links)].any()
    if ids[0] <= 1 and is_negative and not is_grid:
        return True
    return None if is_numbered or is_negative else False


def read_pairs(table: Table, options: ReadOptions, max_points: int) -> Found:
    if not (columns := pair_columns(table)):
        raise ReadError("Pairs need three columns: two points and their similarity.")
    gaps = np.isnan(table.values[:, columns])
    if not (is_numbered := {*columns[:2]} <= {*table.numeric}):
        gaps[:, :2] = np.transpose([[not text for text in table.texts(c)] for c in columns[:2]])
    table = table.complete(gaps, columns, options, {})
    if is_numbered:
        names, (i, k) = _numbered(table, columns[:2], max_points)
    else:
        names, (i, k) = _named(table, columns[:2], options, max_points)
    s = table.values[:, columns[2]]

    links = np.full((len(names), len(names)), np.nan)
    links[i, k] = s
    if (overwritten := links[i, k] != s).any():
        first = overwritten.argmax()
        last = np.flatnonzero((i == i[first]) & (k == k[first]))[-1]
        raise ReadError(
            f"Rows {table.rows[first]} and {table.rows[last]} give different "
            f"values for the pair {names[i[first]]}, {names[k[first]]}."
        )
    one_way = np.flatnonzero(np.isnan(links[k, i]))
    if options.both_ways is None and 2 * len(one_way) > np.count_nonzero(i != k):
        start, end = names[i[one_way[0]]], names[k[one_way[0]]]
        raise NeedsChoice(
            f"Most pairs are listed once: there is {start} to {end}, but not {end} to {start}.",
            {"Each goes both ways": {"both_ways": "yes"}, "Each is one-way": {"both_ways": "no"}},
        )
    if options.both_ways == "yes":
        links[k[one_way], i[one_way]] = s[one_way]

    values = options.values or _headed_values(table, columns[2]) or decide_values(links)
    refuse_impossible(table, np.where(i == k, 0, s), columns[2:], values)
    dataset, note = with_links(Dataset("", names), links, values)
    note = f"{counted(len(table), 'pair')} among {counted(len(names), 'point')}, as {note}"
    if len(one_way):
        ways = "both ways" if options.both_ways == "yes" else "one-way"
        note += f"; {counted(len(one_way), 'pair')} listed once and taken {ways}"
    return Found(
        dataset, table, note, columns, {"values": values, "both_ways": options.both_ways or "no"}
    )


def pair_columns(table: Table) -> list[int]:
    """The two points and their value, or nothing."""
    start = int(len(table.labels) == 4 and table.is_headed_as_label(0))
    plain = [*range(start, len(table.labels))]
    return _headed_columns(table) or (plain if len(plain) == 3 else [])


def _headed_columns(table: Table) -> list[int]:
    """Headings such as from and to mark pairs, in any order and among other columns."""
    headings = [heading.casefold() for heading in table.headings]
    for pair in map(str.split, END_HEADINGS):
        if {*pair} <= {*headings} and not {"i", "j", "k"} <= {*headings} and "z" not in headings:
            ends = [headings.index(heading) for heading in pair]
            rest = [c for c in table.numeric if c not in ends and not table.is_headed_as_label(c)]
            if len(rest) > 1:
                rest = [c for c in rest if _headed_values(table, c)]
            return ends + rest if len(rest) == 1 else []
    return []


def _headed_values(table: Table, column: int) -> Values | None:
    if _DISTANCE.match(table.headings[column]) and not (table.values[:, column] < 0).any():
        return "distance"
    return "similarity" if _SIMILARITY.match(table.headings[column]) else None


def _numbered(table: Table, columns: list[int], max_points: int) -> tuple[tuple[str, ...], Indices]:
    ends = table.values[:, columns]
    table.refuse((ends < 0) | (ends != np.round(ends)), columns, "Points are numbered from 0 or 1.")
    first = int(min(1, ends.min()))
    table.refuse(ends - first >= max_points, columns, f"The limit is {max_points:,} points.")
    numbers = ends.T.astype(np.intp)
    ids = np.flatnonzero(np.bincount(numbers.ravel()))
    # A few unlisted numbers are points without links; many mean that the numbers are just labels.
    if 2 * len(ids) > ids[-1]:
        ids = np.arange(first, ids[-1] + 1)
    return tuple(map(str, ids)), np.searchsorted(ids, numbers)


def _named(
    table: Table, columns: list[int], options: ReadOptions, max_points: int
) -> tuple[tuple[str, ...], Indices]:
    first, second = map(table.texts, columns)
    names: dict[str, str] = {}  # the first spelling of each
    same_as = {}
    for name in dict.fromkeys(first + second):
        plain = normalize("NFKC", name).casefold().rstrip(".")
        same_as[name] = names.setdefault(name if options.ignore_case == "no" else plain, name)
        check_points(len(names), max_points)
        if same_as[name] != name and options.ignore_case is None:
            raise NeedsChoice(
                f"“{same_as[name]}” and “{name}” could be one point or two.",
                {"They are one": {"ignore_case": "yes"}, "They are two": {"ignore_case": "no"}},
            )
    places = {name: place for place, name in enumerate(names.values())}
    index = {name: places[same] for name, same in same_as.items()}
    ends = [np.fromiter(map(index.__getitem__, texts), np.intp) for texts in (first, second)]
    return tuple(places), np.array(ends)

"""A square matrix of similarities or distances, or one triangle of it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from aplab.app.data.dataset import Dataset
from aplab.app.data.errors import ReadError
from aplab.app.data.options import ReadOptions
from aplab.app.data.words import unique
from aplab.app.reading.labels import AXIS, PREFERENCE
from aplab.app.reading.numbers import counts_rows, is_missing
from aplab.app.reading.similarities import decide_values, refuse_impossible, with_links
from aplab.app.reading.table import Found, Table
from aplab.engine.arrays import Floats
from aplab.engine.notation import counted


class Grid(NamedTuple):
    columns: list[int]  # of numbers; in the order of the rows, where the names tell that
    name: int | None
    is_named_twice: bool  # most rows have their name in the header too


def find_grid(table: Table, options: ReadOptions) -> Grid:
    others = table.column(options.preference_column, PREFERENCE), table.column(options.class_column)
    everything, numeric = [c for c in range(len(table.labels)) if c not in others], {*table.numeric}
    # The last column of a triangle may hold nothing at all, and still belongs to the matrix.
    texts = [c for c in everything if c not in numeric][:20]
    texts = [c for c in texts if not all(map(is_missing, table.texts(c)))]
    columns, name = [c for c in everything if c not in texts], next(iter(texts), None)
    if len(columns) == len(table) + 1 and columns[0] == 0:
        is_echoed = table.texts(0) == [table.headings[column] for column in columns[1:]]
        if is_echoed or counts_rows(table.values[:, 0]) or table.is_headed_as_label(0):
            columns, name = columns[1:], name or 0
    if name is None:
        return Grid(columns, None, False)
    rows = [text.casefold() for text in table.texts(name)]
    headed = {table.headings[column].casefold(): column for column in columns}
    if len(rows) == len(columns) == len(headed) and set(rows) == set(headed):
        columns = [headed[row] for row in rows]
    shared = len(set(rows) & set(headed) - {""})
    return Grid(columns, name, shared >= max(2, 0.6 * len(rows), 0.6 * len(columns)))


def is_matrix(table: Table, options: ReadOptions) -> bool | None:
    """None where it could as well be as many points as dimensions."""
    count = len(table)
    if count < 2 or not 0.5 * count <= len(table.labels) <= 2 * count + 1:
        return False
    grid = find_grid(table, options)
    if grid.is_named_twice and (grid.name not in table.numeric or count > 3):
        return True
    are_axes = count <= 3 and all(AXIS.fullmatch(table.headings[c]) for c in grid.columns)
    if len(grid.columns) != count or are_axes or any(map(table.is_headed_as_label, grid.columns)):
        return False
    square = table.values[:100, grid.columns[:100]]
    if np.isinf(square).any() or np.isnan(square.diagonal()).all() or _is_triangle(square):
        return True
    is_even = bool((square.diagonal() == square[0, 0]).all())
    if grid.name is not None and table.layout.header and not grid.is_named_twice:
        return None if is_even and square[0, 0] in (0, 1) else False
    is_symmetric = np.allclose(square, square.T, rtol=1e-4, atol=0)
    if count > 2 and (not square.diagonal().any() or (is_symmetric and (is_even or count > 3))):
        return True
    return None if is_even or count > 3 or (count == 3 and grid.name is None) else False


def read_matrix(table: Table, options: ReadOptions) -> Found:
    columns, name, is_named_twice = find_grid(table, options)
    if len(columns) != len(table):
        shape = f"{counted(len(table), 'row')} and {counted(len(columns), 'column')} of numbers"
        raise ReadError(f"A matrix must be square, but this table has {shape}.")
    known, own = (
        table.column(options.class_column),
        table.column(options.preference_column, PREFERENCE),
    )
    numbers, headings = table.values.take(columns, axis=1), tuple(map(table.label, columns))
    dataset, is_triangle = table.items(name, known, own), _is_triangle(numbers)
    names = headings if name is None and table.layout.header else dataset.names

    # Without its diagonal, a triangle lacks the row of one point and the column of another.
    above, below = int(headings[1:] == names[:-1]), int(headings[:-1] == names[1:])
    if is_named_twice and above != below:
        names = unique((*headings[:above], *names, *headings[len(headings) - below :]))
        links = np.pad(numbers, [(above, below), (below, above)], constant_values=np.nan)
        dataset, is_triangle = Dataset("", names), True
    elif is_named_twice and (
        odd := {*headings} & {a for a, b in zip(names, headings, strict=True) if a != b}
    ):
        raise ReadError(f"The rows and columns of the matrix differ: “{min(odd)}” is out of place.")
    else:
        links = numbers.copy()
        np.fill_diagonal(numbers, 0)
    gaps = np.isnan(np.fmax(numbers, numbers.T) if is_triangle else numbers)
    table.refuse(gaps, columns, "A missing link is -inf (inf among distances).")

    links = np.where(np.isnan(links), links.T, links) if is_triangle else links
    values = options.values or decide_values(links)
    refuse_impossible(table, numbers, columns, values)
    if is_triangle and values == "distance" and (links.diagonal() > 0).any():
        raise ReadError("A triangle without its diagonal of zeros needs names on both sides.")
    dataset, note = with_links(replace(dataset, names=names), links, values)
    decided = {"values": values, "name_column": table.label(name)}
    decided |= {"class_column": table.label(known), "preference_column": table.label(own)}
    return Found(
        dataset, table, f"a {len(names):,} × {len(names):,} matrix of {note}", columns, decided
    )


def _is_triangle(square: Floats) -> bool:
    absent, above = np.isnan(square), ~np.tri(len(square), dtype=np.bool_)
    return len(square) > 2 and bool(absent[above].all() or absent[above.T].all())

"""A file with preferences for the points of another."""

from collections.abc import Sequence

import numpy as np

from aplab.app.data.errors import NeedsChoice, ReadError
from aplab.app.data.numbers import Decimal
from aplab.app.data.options import ReadOptions
from aplab.app.reading.labels import PREFERENCE
from aplab.app.reading.numbers import counts_rows
from aplab.app.reading.opening import open_file
from aplab.app.reading.table import Table
from aplab.engine.arrays import Floats
from aplab.engine.checks import MAX_POINTS
from aplab.engine.notation import counted


def read_preferences(
    content: bytes | str, names: Sequence[str], *, max_bytes: int | None
) -> Floats:
    """One number a line, or rows of a name and a number; NaN for a point that is not listed."""

    def read(decimal: Decimal | None) -> Table:
        options = ReadOptions(decimal=decimal)
        return open_file(content, options, MAX_POINTS, max_bytes)(MAX_POINTS + 1)

    try:
        table = read(None)
    except NeedsChoice as doubt:
        if "decimal comma" not in str(doubt):
            raise ReadError(str(doubt)) from None
        table = read(",")
    if table.sheet.separator == "," and len(table.numeric) == 2 and table.values[0, 0] < 0:
        table = read(",")  # no point is called −15, so "-15,5" is one number

    if len(table.labels) == 1 or (len(table) == 1 and len(table.numeric) == len(names) > 2):
        table.refuse(np.isnan(table.values), range(len(table.labels)))
        if table.values.size != len(names):
            raise ReadError(
                f"The file has {counted(table.values.size, 'preference')}, "
                f"but there are {counted(len(names), 'point')}."
            )
        return table.values.flatten()
    return _by_name(table, names)


def _by_name(table: Table, names: Sequence[str]) -> Floats:
    column = table.column(None, PREFERENCE)
    if column is None and len(table.labels) > 2:
        raise ReadError("A file of preferences has one number a line, or a name and a number.")
    column = 1 if column is None else column
    values = table.preferences(column)
    key = int(column == 0)
    places = {name: place for place, name in enumerate(names)}
    listed = table.texts(key)
    if len(table) == len(names) and counts_rows(table.values[:, key]) and set(listed) - set(names):
        return values

    preferences = np.full(len(names), np.nan)
    seen: dict[int, int] = {}
    for row, name, value in zip(table.rows.tolist(), listed, values, strict=False):
        place = places.get(name, places.get(name.lstrip("0")))
        if place is None:
            raise ReadError(f"Row {row}, column {key + 1}: there is no point called “{name}”.")
        if seen.setdefault(place, row) != row:
            raise ReadError(f"Rows {seen[place]} and {row} both give a preference for “{name}”.")
        preferences[place] = value
    return preferences

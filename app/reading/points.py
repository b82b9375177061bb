"""A table with one point in each row."""

from dataclasses import replace

import numpy as np

from aplab.app.data.dataset import Dataset
from aplab.app.data.errors import NeedsChoice, ReadError
from aplab.app.data.options import ReadOptions
from aplab.app.data.words import listed, unique
from aplab.app.reading.columns import (
    are_whole,
    counts_rows,
    find_preference_column,
    is_headed_as_id,
    preferences_in,
)
from aplab.app.reading.labels import AXIS, CLASS, NAME, find_column
from aplab.app.reading.table import Table
from aplab.engine.checks import LARGEST_COORDINATE
from aplab.engine.notation import counted, letter_name, letter_names


def read_points(table: Table, title: str, options: ReadOptions) -> tuple[Dataset, ReadOptions]:
    preference = find_preference_column(table, options.preference_column)
    name = _name_column(table, options.name_column, preference)
    unfit = {
        column: reason
        for column in range(len(table.labels))
        if (reason := _why_not_a_coordinate(table, column))
    }
    if options.columns is None:
        columns = [c for c in table.numeric if c not in unfit and c not in (name, preference)]
        if len(columns) > 1 and (counter := _unlabelled_id(table, columns)) is not None:
            columns.remove(counter)
            unfit[counter] = "row numbers"
    else:
        columns = list(dict.fromkeys(find_column(c, table.labels) for c in options.columns))
    if not columns:
        reasons = listed(f"{table.labels[c]} ({reason})" for c, reason in unfit.items())
        raise ReadError(
            "Choose at least one column of numbers as coordinates."
            + (f" Left out: {reasons}." if reasons else "")
        )

    points = np.ascontiguousarray(table.values[:, columns])
    table.refuse(~(np.abs(points) <= LARGEST_COORDINATE), columns)
    labels = tuple(table.labels[column] for column in columns)
    dataset = Dataset(
        title,
        letter_names(len(table)) if name is None else names_in(table, name),
        points=points,
        columns=labels,
        own_preferences=None if preference is None else preferences_in(table, preference),
        note=_note(table, columns, name, preference, unfit),
    )
    return dataset, replace(
        options,
        values=None,
        columns=labels,
        name_column="" if name is None else table.labels[name],
        preference_column="" if preference is None else table.labels[preference],
    )


def names_in(table: Table, column: int) -> tuple[str, ...]:
    return unique(text or letter_name(row) for row, text in enumerate(table.texts(column)))


def _name_column(table: Table, wanted: str | None, preference: int | None) -> int | None:
    if wanted is not None:
        return find_column(wanted, table.labels) if wanted else None
    numeric = set(table.numeric)
    texts = [c for c in range(len(table.labels)) if c not in numeric and c != preference]
    texts.sort(key=lambda column: not NAME.fullmatch(table.headings[column]))
    ids = [
        column
        for column in table.numeric
        if _why_not_a_coordinate(table, column) == "ids"
        and not counts_rows(table.values[:, column])
    ]
    for column in (texts + ids)[:20]:
        # A few namesakes are still names; many repeats are class labels.
        if len(set(table.texts(column)) - {""}) > 0.7 * len(table):
            return column
    return None


def _why_not_a_coordinate(table: Table, column: int) -> str | None:
    heading, values = table.headings[column], table.values[:, column]
    if np.isnan(values).any() and column not in table.numeric:
        return "not numbers"
    if not heading and column > 0:
        return None
    if is_headed_as_id(table, column) or (NAME.fullmatch(heading) and are_whole(values)):
        return "row numbers" if counts_rows(values) else "ids"
    if CLASS.fullmatch(heading) and are_whole(values):
        return "class labels"
    return None


def _unlabelled_id(table: Table, columns: list[int]) -> int | None:
    """A column that numbers the rows though no heading says so. Asks where that is not clear."""
    count = len(table)
    if count < (3 if len(columns) > 2 else 4):
        return None
    for column in (columns[0], columns[-1]):
        values = table.values[:, column]
        if AXIS.fullmatch(table.headings[column]) or not are_whole(values):
            continue
        others = [other for other in columns if other != column]
        alone_whole = not any(are_whole(table.values[:, other]) for other in others)
        if counts_rows(values) and column == 0 and count >= 5 and len(others) > 1 and alone_whole:
            return column
        steps = np.diff(np.sort(values))
        rising = bool((np.diff(values) > 0).all())
        consecutive = (steps == 1).all() and (rising or count >= 8)
        with_gaps = rising and count >= 8 and alone_whole
        if counts_rows(values) or (column == columns[0] and (consecutive or with_gaps)):
            label = table.labels[column]
            raise NeedsChoice(
                f"The whole numbers in “{label}” could be row numbers or ids. "
                "Are they a coordinate?",
                "columns",
                [
                    (tuple(table.labels[c] for c in others), f"Leave out {label}"),
                    (tuple(table.labels[c] for c in columns), f"Use {label} as a coordinate"),
                ],
            )
    return None


def _note(
    table: Table,
    columns: list[int],
    name: int | None,
    preference: int | None,
    unfit: dict[int, str],
) -> str:
    used = {*columns, name, preference}
    parts = [f"coordinates from {listed(table.labels[column] for column in columns)}"]
    if name is not None:
        parts.append(f"names from {table.labels[name]}")
    if preference is not None:
        parts.append(f"preferences from {table.labels[preference]}")
    note = f"{counted(len(table), 'point')}, with {'; '.join(parts)}"
    left_out = [
        f"{label} ({unfit.get(column, 'not chosen')})"
        for column, label in enumerate(table.labels)
        if column not in used
    ]
    if left_out:
        note += f"; left out {listed(left_out)}"
    if len(table.labels) == 1 and len(table) > 2 and np.ptp(table.values) == 0:
        note += "; all are the same number, so this may be meant as a file of preferences"
    return note

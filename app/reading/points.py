"""A table with one point in each row, or in each column."""

from dataclasses import replace

import numpy as np

from aplab.app.data.dataset import Dataset
from aplab.app.data.errors import Answer, NeedsChoice, ReadError
from aplab.app.data.globe import is_headed_as_places
from aplab.app.data.options import ReadOptions
from aplab.app.data.words import listed
from aplab.app.reading.labels import AXIS, CLASS, NAME, PREFERENCE, STATISTIC, TOTAL
from aplab.app.reading.numbers import are_whole
from aplab.app.reading.table import Found, Table
from aplab.engine.checks import LARGEST_COORDINATE
from aplab.engine.notation import counted


def read_points(table: Table, options: ReadOptions) -> Found:
    if options.skip_rows is None:
        table = _without_summaries(table)
    columns, roles = _roles(table, options)
    name, known, preference = roles.values()
    if not columns:
        raise ReadError("Choose at least one column of numbers as coordinates.")
    if options.columns is options.skip_columns is None:
        _ask_about_codes(table, columns, has_classes=known is not None or options.transpose)

    gappy = [table.labels[c] for c in columns if np.isnan(table.values[:, c]).any()]
    otherwise = {
        f"Leave out {listed(gappy)}": {"skip_columns": (*(options.skip_columns or ()), *gappy)}
    }
    table = table.complete(np.isnan(table.values[:, columns]), columns, options, otherwise)
    points, labels = table.values.take(columns, axis=1), tuple(map(table.label, columns))
    table.refuse(np.abs(points) > LARGEST_COORDINATE, columns)

    note = f"{counted(len(table), 'point')}, with coordinates from {listed(labels)}"
    dataset = table.items(name, known, preference, points=points, columns=labels)
    if options.transpose:
        note = f"{counted(len(labels), 'point')}, from the columns {listed(labels)}"
        dataset = Dataset("", labels, points.T.copy(), columns=dataset.names)
    if is_headed_as_places(dataset):
        dataset = replace(dataset, metric="great-circle")
        note += ", as places on the globe"
    decided = {option: table.label(column) for option, column in roles.items()}
    decided_columns = {"columns": labels, "skip_columns": None}
    return Found(dataset, table, note, columns, decided | decided_columns)


def _roles(table: Table, options: ReadOptions) -> tuple[list[int], dict[str, int | None]]:
    """The coordinates, and the columns of names, known classes and preferences."""
    chosen = [*map(table.find, options.columns or ())]
    skipped, numeric = {*map(table.find, options.skip_columns or ())}, {*table.numeric}
    preference = table.column(options.preference_column, PREFERENCE)
    name, known = table.column(options.name_column), table.column(options.class_column)
    taken = {*chosen, *skipped, name, known, preference}
    free = [c for c in range(len(table.labels)) if c not in taken]

    # Words, and whole numbers under a telling heading, are labels. Those headed as names go first.
    labels = [c for c in free if c not in numeric or table.is_headed_as_label(c)]
    tried = sorted(labels, key=lambda c: (not NAME.fullmatch(table.headings[c]), c in numeric))[:20]
    kinds = {c: len({*table.texts(c)} - {""}) for c in tried}
    classes = [c for c in tried if CLASS.fullmatch(table.headings[c]) and kinds[c] < len(table)]
    # A few namesakes are still names; many repeats are classes.
    names = [c for c in tried if c not in classes and kinds[c] > 0.7 * len(table)]
    classes += [c for c in tried if c not in numeric and c not in names and kinds[c] > 1]
    if options.name_column is None:
        name = next(iter(names), None)
    if options.class_column is None:
        known = next(iter(classes), None)
    if options.columns is None:
        chosen = sorted({*free} - {*labels})
    roles = {"name_column": name, "class_column": known, "preference_column": preference}
    if options.transpose:
        roles |= {"class_column": None, "preference_column": None}
    return [c for c in dict.fromkeys(chosen) if c not in skipped], roles


def _ask_about_codes(table: Table, columns: list[int], has_classes: bool) -> None:
    """Whole numbers under no telling heading may be measurements, ids or classes."""
    whole = [c for c in columns if are_whole(table.values[:, c])]
    has_fractions, count = len(whole) < len(columns), len(table)
    usual_top = np.median(np.fmax.reduce(table.values[:, columns]))
    ids, codes = [], []
    for column in whole if has_fractions else dict.fromkeys(whole[:1] + whole[-1:]):
        values = table.values[:, column]
        kinds = np.unique(values[~np.isnan(values)])
        if AXIS.fullmatch(table.headings[column]):
            continue
        if len(kinds) >= max(4, 0.9 * count):
            is_serial = np.ptp(kinds) < count or 10_000 <= kinds[0] > kinds[-1] / 10
            is_apart = has_fractions or bool((np.diff(values) > 0).all())
            if is_serial or (column == columns[0] and count >= 8 and is_apart):
                ids.append(table.labels[column])
        # Among ratings or counts, a column on the same scale as another is just one more.
        stands_out = has_fractions or (len(columns) > 2 and kinds[-1] != usual_top)
        if stands_out and 1 < len(kinds) <= min(20, count / 2) and np.ptp(kinds) < 50:
            codes.append(table.labels[column])
    if 0 < len(doubtful := (*ids, *codes)) < len(columns):
        which, answers = listed(doubtful), dict[str, Answer]()
        if len(codes) == 1 and not has_classes:
            answers[f"Use {codes[0]} as the known class"] = {"class_column": codes[0]}
        answers[f"Leave out {which}"] = {"skip_columns": doubtful}
        answers[f"Cluster by {which} too"] = {"skip_columns": ()}
        what = " or ".join(
            ["ids"] * bool(ids) + ["codes" if has_classes else "classes"] * bool(codes)
        )
        raise NeedsChoice(
            f"The whole numbers in {which} could be {what}, not measurements.", answers
        )


def _without_summaries(table: Table) -> Table:
    """The last rows may sum up the rest. "Total" is a name like any other unless it adds up."""
    names, end = table.texts(0), len(table)
    while end > 2 and (TOTAL.fullmatch(names[end - 1]) or STATISTIC.fullmatch(names[end - 1])):
        end -= 1
    if any(map(STATISTIC.fullmatch, names[end:])):
        rows, which = tuple(table.rows[end:].tolist()), listed(names[end:])
        raise NeedsChoice(
            f"The table ends with {which}, which may sum up the rows above.",
            {f"Leave out {which}": {"skip_rows": rows}, "Keep every row": {"skip_rows": ()}},
        )
    last, sums = table.values[end:], np.nansum(table.values[:end], axis=0)
    adds_up = 2 * np.isclose(last, sums, rtol=0.01).sum(axis=1) > np.isfinite(last).sum(axis=1)
    return table.without(np.pad(adds_up, (end, 0)), "a total")

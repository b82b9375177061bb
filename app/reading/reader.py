"""From a file's content to a Dataset, deciding which kind of file it is."""

from dataclasses import replace

from aplab.app.data.errors import NeedsChoice
from aplab.app.data.limits import check_points
from aplab.app.data.numbers import Decimal
from aplab.app.data.options import Kind, Reading, ReadOptions
from aplab.app.data.words import listed
from aplab.app.reading.delimited import SEPARATORS
from aplab.app.reading.matrix import (
    find_square,
    is_matrix,
    names_its_rows_in_the_header,
    read_matrix,
)
from aplab.app.reading.opening import open_file
from aplab.app.reading.pairs import is_pairs, may_be_pairs, read_pairs
from aplab.app.reading.points import read_points
from aplab.app.reading.table import MOST_FOOTER_ROWS, Table
from aplab.engine.notation import counted

UNDECIDED = ReadOptions()
KIND_LABELS = {
    "points": "Points, one in each row",
    "matrix": "A similarity or distance matrix",
    "pairs": "Pairs: two points and their similarity",
}


def read_dataset(
    content: bytes | str,
    title: str,
    options: ReadOptions = UNDECIDED,
    *,
    max_points: int,
    max_bytes: int | None,
) -> Reading:
    file = open_file(content, options, max_points=max_points, max_bytes=max_bytes)
    # Only pairs may have more rows than there are points, so nothing else is read to its end.
    enough = max_points + MOST_FOOTER_ROWS + 1
    table = file.table(max_rows=enough)
    if len(table.row_numbers) == enough:
        if options.kind != "pairs" and (options.kind or not may_be_pairs(table)):
            check_points(enough, max_points)
        table = file.table()

    kind = options.kind or _decide_kind(table, options)
    if kind == "pairs":
        dataset, options = read_pairs(table, title, options, max_points)
    else:
        check_points(len(table), max_points)
        dataset, options = (read_matrix if kind == "matrix" else read_points)(table, title, options)
    return Reading(
        dataset=replace(
            dataset, note=f"Read {dataset.note}. {_describe_format(table, file.decimal)}"
        ),
        options=replace(
            options,
            kind=kind,
            decimal=file.decimal,
            header="yes" if table.has_header else "no",
            sheet=file.sheet.name,
        ),
        all_columns=table.labels,
        numeric_columns=tuple(table.labels[column] for column in table.numeric),
        sheets=file.sheet.siblings,
    )


def _decide_kind(table: Table, options: ReadOptions) -> Kind:
    if options.columns is not None:
        return "points"
    square = find_square(table, options)
    matrix = is_matrix(table, square) if square else names_its_rows_in_the_header(table)
    if matrix:
        return "matrix"
    pairs = is_pairs(table)
    if pairs:
        return "pairs"
    possible: list[Kind] = []
    if matrix is None:
        possible.append("matrix")
    if pairs is None:
        possible.append("pairs")
    if not possible:
        return "points"
    if options.values and len(possible) == 1:  # points have no such meaning to choose
        return possible[0]
    raise NeedsChoice(
        "The table is square, so it could be points or a matrix."
        if matrix is None
        else "The first two columns hold whole numbers, so the rows could be points or pairs.",
        "kind",
        [(kind, KIND_LABELS[kind]) for kind in ("points", *possible)],
    )


def _describe_format(table: Table, decimal: Decimal) -> str:
    sheet = table.sheet
    if sheet.separator is None:
        text = f"Sheet “{sheet.name}”"
    elif table.layout.width == 1:
        text = "One column"
    else:
        text = f"{SEPARATORS[sheet.separator].capitalize()}-separated"
    text += ", with a header" if table.has_header else ", with no header"
    if decimal == ",":
        text += " and with decimal commas"
    skipped = [f"row {number}" for number in table.skipped]
    if sheet.comments:
        skipped.insert(0, counted(len(sheet.comments), "comment line"))
    return text + (f"; skipped {listed(skipped)}." if skipped else ".")

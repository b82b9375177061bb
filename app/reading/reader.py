"""From a file's content to a Dataset, deciding which kind of file it is."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from aplab.app.data.dataset import Dataset
from aplab.app.data.errors import NeedsChoice, ReadError
from aplab.app.data.globe import has_place_among_others
from aplab.app.data.limits import MAX_COLUMNS, SHOWN_COLUMNS, check_columns, check_points
from aplab.app.data.options import ENCODINGS, HowRead, Kind, ReadOptions
from aplab.app.data.words import listed
from aplab.app.reading.delimited import SEPARATORS
from aplab.app.reading.labels import tidy
from aplab.app.reading.matrix import is_matrix, read_matrix
from aplab.app.reading.numbers import are_whole
from aplab.app.reading.opening import open_file
from aplab.app.reading.pairs import is_pairs, pair_columns, read_pairs
from aplab.app.reading.points import read_points
from aplab.app.reading.table import Found, Table, cell_at
from aplab.app.reading.words import read_words

UNDECIDED = ReadOptions()
SHOWN_ROWS = 4
ROLES = {
    "name_column": "names",
    "class_column": "known classes",
    "preference_column": "preferences",
}
MOST_TRIED = 300_000  # bytes; up to this size, each answer is tried before it is offered


class Reading(NamedTuple):
    dataset: Dataset  # its note says how the file was read
    how: HowRead
    found: Found


def read_dataset(
    content: bytes | str,
    title: str,
    options: ReadOptions = UNDECIDED,
    *,
    max_points: int,
    max_bytes: int | None,
) -> Reading:
    read = partial(_read, content, title, max_points, max_bytes)
    try:
        return read(options)
    except NeedsChoice as question:
        if len(content) > MOST_TRIED:
            raise
        faults = {label: _fault(read, options, way) for label, way in question.answers.items()}
        if all(faults.values()):
            raise ReadError(next(iter(faults.values()))) from None
        question.answers = {k: way for k, way in question.answers.items() if not faults[k]}
        raise


def _fault(read: Callable[[ReadOptions], Reading], options: ReadOptions, answer: Any) -> str:
    """Why an answer leads nowhere, however any further questions are answered; "" if it works."""
    options = replace(options, **answer)
    try:
        read(options)
    except NeedsChoice as question:
        faults = (_fault(read, options, further) for further in question.answers.values())
        return first if (first := next(faults)) and all(faults) else ""
    except ReadError as error:
        return str(error)
    return ""


@np.errstate(over="ignore", invalid="ignore")  # enormous numbers are refused by name
def _read(
    content: bytes | str, title: str, max_points: int, max_bytes: int | None, options: ReadOptions
) -> Reading:
    read_rows = open_file(content, options, max_points, max_bytes)
    # Only pairs may have many more rows than there are points; nothing else is read to its end.
    enough = MAX_COLUMNS + 1 if options.transpose else 2 * max_points + 10
    table = read_rows(enough)
    if len(table.is_kept) == enough:
        ends = table.values[:, pair_columns(table)[:2]]
        may_be_pairs = ends.size and (np.isnan(ends).all() or are_whole(ends))
        if options.transpose or options.kind not in ("pairs", None) or not may_be_pairs:
            check_columns(enough * options.transpose)
            check_points(enough, max_points)
        table = read_rows(None)

    kind = options.kind or _decide_kind(table, options)
    if kind == "words" and not options.kind:  # start again, so that no word is taken for a title
        return _read(content, title, max_points, max_bytes, replace(options, kind=kind))
    if options.transpose and kind != "points":
        raise ReadError("Only a table of points can be transposed.")
    if kind in ("matrix", "words"):
        check_points(len(table), max_points)
    if kind in ("points", "matrix"):
        found = (read_points if kind == "points" else read_matrix)(table, options)
    else:
        found = (read_pairs if kind == "pairs" else read_words)(table, options, max_points)
    check_points(len(found.dataset), max_points)

    table, sheet = found.table, table.sheet
    options = replace(
        options, kind=kind, sheet=sheet.name, encoding=sheet.encoding, **found.decided
    )
    options = replace(options, decimal=table.decimal, header="yes" if table.layout.header else "no")
    first_rows = tuple(
        (row, tuple(tidy(cell_at(cells, c))[:30] for c in table.positions[:SHOWN_COLUMNS]))
        for row, cells in islice(table.cells(), SHOWN_ROWS)
    )
    numeric = tuple(map(table.label, table.numeric))
    how = HowRead(options, table.labels, numeric, sheet.siblings, first_rows)
    return Reading(
        replace(found.dataset, title=title, note=_note(found, options.transpose)), how, found
    )


def _decide_kind(table: Table, options: ReadOptions) -> Kind:
    if options.columns is not None or options.transpose:
        return "points"
    if not table.numeric:
        if len(table) < 2:
            raise ReadError("The file has no rows of numbers, and is no list of words.")
        if len(table.labels) == 1:
            return "words"
        raise NeedsChoice(
            "The table has no column of numbers. Words can be clustered by their spelling.",
            {f"Use {c}": {"kind": "words", "name_column": c} for c in table.labels[:6]},
        )
    if matrix := is_matrix(table, options):
        return "matrix"
    if pairs := is_pairs(table):
        return "pairs"
    if matrix is pairs is False:
        return "points"
    if options.values and (matrix is False or pairs is False):  # points have no such meaning
        return "matrix" if matrix is None else "pairs"
    answers = {"Points, one in each row": {"kind": "points"}}
    if pairs is None:
        message = "The first two columns hold whole numbers, so the rows could be points or pairs."
        answers["Pairs: two points and their similarity"] = {"kind": "pairs"}
    if matrix is None:
        message = "The table is square, so it could be points or a matrix."
        answers["A similarity or distance matrix"] = {"kind": "matrix"}
    raise NeedsChoice(message, answers)


def _note(found: Found, is_transposed: bool) -> str:
    table, sheet = found.table, found.table.sheet
    roles = {what: found.decided.get(option) for option, what in ROLES.items()}
    if is_transposed:
        roles = {"headings": roles["names"]}
    note = f"Read {found.note}" + "".join(f"; {what} from {c}" for what, c in roles.items() if c)
    used = {*map(table.label, found.columns), *roles.values()}
    if unused := [label for label in table.labels if label not in used]:
        note += f"; left out {listed(unused)}"

    separated = sheet.separator in SEPARATORS and f"{SEPARATORS[sheet.separator]}-separated"
    note += f". Sheet “{sheet.name}”" if sheet.name else f". {separated or 'One column'}"
    note += ", with a header" if table.layout.header else ", with no header"
    note += " and with decimal commas" if table.decimal == "," else ""
    if sheet.encoding and sheet.encoding != "utf_8":
        note += (
            f", read as {ENCODINGS.get(sheet.encoding, sheet.encoding.upper().replace('_', '-'))}"
        )

    left_out = dict.fromkeys(sheet.comments, "comment") | table.left_out
    for reason in dict.fromkeys(left_out.values()):
        rows = [str(row) for row in left_out if left_out[row] == reason]
        note += f". Left out {'rows' if rows[1:] else 'row'} {listed(rows, 8)} ({reason})"
    if has_place_among_others(found.dataset):
        note += ". For distances on the globe, keep only the latitude and the longitude"
    return f"{note}."

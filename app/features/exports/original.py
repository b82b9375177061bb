"""The lines of pandas that get a data set out of the visitor's own file."""

import re
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from aplab.app.data.dataset import Dataset
from aplab.app.data.limits import PAGE_BYTES, PAGE_POINTS
from aplab.app.data.options import ReadOptions

if TYPE_CHECKING:
    from aplab.app.reading.table import Table

MOST_LISTED = 40  # rows or columns, beyond which the script would not be short
MOST_HEADING_LETTERS = 200
CSV_DEFAULTS = {"sep": ",", "decimal": ".", "encoding": "utf_8"}


class Original(NamedTuple):
    content: bytes
    options: ReadOptions


def reading_steps(dataset: Dataset, original: Original) -> list[str]:
    """They make `table` and `X`. There are none for edited data, or a file beyond pandas."""
    from aplab.app.reading import ReadError, read_dataset

    limits = {"max_points": PAGE_POINTS, "max_bytes": PAGE_BYTES}
    try:
        read, how, found = read_dataset(original.content, "", original.options, **limits)
    except ReadError:  # an earlier release read it, and was less strict
        return []
    options, table = how.options, found.table
    if options.kind not in ("points", "matrix") or not np.array_equal(read.values, dataset.values):
        return []
    columns = [table.positions[column] for column in found.columns]
    skipped = sorted({*range(table.rows[-1])} - {*(table.rows - 1).tolist()})
    is_block = columns == [*range(columns[0], columns[-1] + 1)]
    is_top = skipped == [*range(len(skipped))]
    listed = max(len(columns) * (not is_block), len(skipped) * (not is_top))
    if listed > MOST_LISTED or not _is_plain(table, columns):
        return []

    call = _call(dataset.title, table, len(skipped) if is_top else skipped)
    if 0 < len("".join(table.layout.header)) <= MOST_HEADING_LETTERS:
        call += f".rename(columns=dict(enumerate({table.layout.header!r})))"
    picked = f"table.iloc[:, {f'{columns[0]}:{columns[-1] + 1}' if is_block else columns}]"
    if options.transpose:
        return [f"table = {call}", f"table = {picked}.T", "X = table.to_numpy(float)"]
    sign = "-" if options.values == "distance" else ""
    return [f"table = {call}", f"X = {sign}{picked}.to_numpy(float)"]


def _is_plain(table: "Table", columns: list[int]) -> bool:
    """Even rows, bare numbers, and no quotation that pandas would end elsewhere."""
    mark = "." if table.sheet.name else table.decimal
    number = re.compile(rf" *[-+]?(\d+[{mark}]?\d*|[{mark}]\d+|inf)([eE][-+]?\d+)?", re.ASCII)
    return all(
        line.count('"') % 2 == 0 and ', "' not in line for line in table.sheet.lines
    ) and all(
        len(cells) == table.layout.width and all(number.fullmatch(cells[c]) for c in columns)
        for _, cells in table.cells()
    )


def _call(filename: str, table: "Table", skipped: int | list[int]) -> str:
    sheet, rows = table.sheet, f"header=None, skiprows={skipped}"
    if sheet.name:
        call = f"pd.read_excel({filename!r}, {sheet.name!r}, {rows}, engine='openpyxl')"
        return f"{call}.head({len(table)})"
    separator = r"\s+" if sheet.separator == " " or table.layout.width == 1 else sheet.separator
    form = {"sep": separator, "decimal": table.decimal, "encoding": sheet.encoding}
    unusual = "".join(f", {k}={value!r}" for k, value in form.items() if value != CSV_DEFAULTS[k])
    return f"pd.read_csv({filename!r}, {rows}, nrows={len(table)}{unusual})"

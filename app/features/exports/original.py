"""The lines of pandas that get a data set out of the visitor's own file."""

import re
from typing import NamedTuple

import numpy as np

from aplab.app.data.dataset import Dataset
from aplab.app.data.limits import PAGE_BYTES, PAGE_POINTS
from aplab.app.data.options import ReadOptions

MOST_LISTED = 20  # rows or columns, beyond which the script would not be short
DEFAULTS = {"sep": ",", "decimal": ".", "encoding": "utf_8"}  # of read_csv
_PLAIN = r"[-+]?(\d+D?\d*|D\d+)([eE][-+]?\d+)?|-?inf"  # D is the decimal mark


class Original(NamedTuple):
    content: bytes
    options: ReadOptions


def reading_steps(dataset: Dataset, original: Original) -> list[str]:
    """They make `table` and `X`. There are none for edited data, or a file beyond pandas."""
    from aplab.app.reading import read_dataset

    limits = {"max_points": PAGE_POINTS, "max_bytes": PAGE_BYTES}
    read, how, (_, table, _, columns, _) = read_dataset(
        original.content, "", original.options, **limits
    )
    options, sheet, rows = how.options, table.sheet, table.rows.tolist()
    if options.kind not in ("points", "matrix") or not np.array_equal(read.values, dataset.values):
        return []
    positions = [table.positions[column] for column in columns]
    is_run = positions == list(range(positions[0], positions[-1] + 1))
    skipped = sorted(set(range(rows[-1])) - {row - 1 for row in rows})
    is_top = len(skipped) == rows[0] - 1

    is_number = re.compile(_PLAIN.replace("D", f"[{table.decimal}]"), re.ASCII).fullmatch
    is_plain = all(
        len(cells) == table.layout.width
        and all(position < len(cells) and is_number(cells[position]) for position in positions)
        for _, cells in table.cells()
    )
    # pandas counts a cell of several lines as one row.
    is_plain &= all(line.count('"') % 2 == 0 and ', "' not in line for line in sheet.lines)
    listed = max(0 if is_run else len(positions), 0 if is_top else len(skipped))
    if not is_plain or listed > MOST_LISTED:
        return []

    arguments: dict[str, object] = {"header": None, "skiprows": len(skipped) if is_top else skipped}
    arguments["nrows"] = len(rows)
    if sheet.name:
        function, arguments["sheet_name"] = "read_excel", sheet.name
    else:
        function = "read_csv"
        separator = r"\s+" if sheet.separator == " " or table.layout.width == 1 else sheet.separator
        chosen = {"sep": separator, "decimal": table.decimal, "encoding": sheet.encoding}
        arguments |= {k: value for k, value in chosen.items() if DEFAULTS[k] != value}
    call = ", ".join([repr(dataset.title), *(f"{k}={value!r}" for k, value in arguments.items())])
    picked = f"{positions[0]}:{positions[-1] + 1}" if is_run else positions
    sign = "-" if options.values == "distance" else ""
    return [
        f"table = pd.{function}({call})",
        f"X = {sign}table.iloc[:, {picked}].to_numpy(float)",
        *[f"table, X = table.iloc[:, {picked}].T, X.T"] * options.transpose,
    ]

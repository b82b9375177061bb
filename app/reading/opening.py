"""From a file's content to its Table, whichever format it is in."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from aplab.app.data.errors import ReadError
from aplab.app.data.limits import check_size
from aplab.app.data.options import ReadOptions
from aplab.app.reading.delimited import read_text
from aplab.app.reading.layout import find_layout
from aplab.app.reading.numbers import decide_decimal
from aplab.app.reading.sheet import first_few
from aplab.app.reading.table import Table, read_table


def open_file(
    content: bytes | str, options: ReadOptions, max_points: int, max_bytes: int | None
) -> Callable[[int | None], Table]:
    """What comes back reads at most so many rows, or with None all of them."""
    check_size(len(content), max_bytes)
    if isinstance(content, bytes) and content.startswith(b"\xd0\xcf\x11\xe0"):
        raise ReadError("This is an old or password-protected workbook. Save it as xlsx or CSV.")
    if isinstance(content, bytes) and content.startswith(b"PK\x03\x04"):
        from aplab.app.reading.workbook import read_workbook

        sheet = read_workbook(content, options.sheet, max_points=max_points, max_bytes=max_bytes)
    else:
        sheet = read_text(content, options, max_points)
    if skipped := dict.fromkeys(options.skip_rows or (), "as asked"):
        rows = sheet.rows
        sheet = replace(sheet, rows=lambda: (r for r in rows() if r[0] not in skipped), lines=[])
    if not (sample := first_few(sheet.rows())):
        raise ReadError(f"The file is empty{', but for comments' if sheet.comments else ''}.")
    layout = find_layout(sheet, sample, options)
    layout.left_out.update(skipped)
    decimal = options.decimal or decide_decimal(sample[layout.start :], sheet.separator)
    return partial(read_table, sheet, layout, decimal, max_points)

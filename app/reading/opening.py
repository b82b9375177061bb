"""From a file's content to its Table, whichever format it is in."""

from dataclasses import dataclass

from aplab.app.data.errors import ReadError
from aplab.app.data.limits import check_size
from aplab.app.data.numbers import Decimal
from aplab.app.data.options import ReadOptions
from aplab.app.reading.delimited import read_text
from aplab.app.reading.layout import Layout, find_layout
from aplab.app.reading.numbers import decide_decimal
from aplab.app.reading.sheet import Sheet
from aplab.app.reading.table import Table, read_table

ZIP_SIGNATURE = b"PK\x03\x04"
OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class OpenFile:
    sheet: Sheet
    layout: Layout
    decimal: Decimal
    max_points: int

    def table(self, max_rows: int | None = None) -> Table:
        return read_table(
            self.sheet, self.layout, self.decimal, max_points=self.max_points, max_rows=max_rows
        )


def open_file(
    content: bytes | str, options: ReadOptions, *, max_points: int, max_bytes: int | None
) -> OpenFile:
    check_size(len(content), max_bytes)
    if isinstance(content, bytes) and content.startswith(OLD_EXCEL_SIGNATURE):
        raise ReadError("This is an old or password-protected workbook. Save it as xlsx or CSV.")
    if isinstance(content, bytes) and content.startswith(ZIP_SIGNATURE):
        from aplab.app.reading.workbook import read_workbook

        sheet = read_workbook(content, options.sheet, max_points=max_points, max_bytes=max_bytes)
    else:
        sheet = read_text(content, options.decimal, max_points)
    sample = sheet.sample()
    layout = find_layout(sheet, sample, options.header)
    decimal = options.decimal or decide_decimal(sample[layout.start :], sheet.separator)
    return OpenFile(sheet, layout, decimal, max_points)

"""Excel workbooks."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from io import BytesIO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from aplab.app.data.errors import NeedsChoice, ReadError
from aplab.app.data.limits import MEGABYTE, check_cells, max_unpacked_bytes
from aplab.app.reading.numbers import is_number
from aplab.app.reading.sheet import Row, Sheet, StoredNumber

# Tags that close themselves are only formatting, and take no room.
_FILLED_COLUMN = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Za-z]+)[^<>]*(?<!/)>""")
_FILLED_ROW = re.compile(rb"""[<:](?:c|row)\s[^<>]*?\br=["'][A-Za-z]*(\d{1,12})[^<>]*(?<!/)>""")
_SHARED_TEXT_END = re.compile(rb"</(?:\w+:)?si>")
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


def read_workbook(
    content: bytes, name: str | None, *, max_points: int, max_bytes: int | None
) -> Sheet:
    try:
        _check_unpacked_size(content, max_points, max_unpacked_bytes(max_bytes))
        return _chosen_sheet(CalamineWorkbook.from_filelike(BytesIO(content)), name)
    except _DAMAGE as error:
        raise ReadError(f"The workbook is damaged ({error}). Save it again as xlsx.") from None


def _check_unpacked_size(content: bytes, max_points: int, limit: int) -> None:
    too_large = ReadError(
        f"The workbook unpacks to too much: the limit is {limit / MEGABYTE:g} MB."
    )
    with zipfile.ZipFile(BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise ReadError("This archive is not an xlsx workbook. Save the table as xlsx or CSV.")
        if sum(member.file_size for member in archive.infolist()) > limit:
            raise too_large
        longest_text = text_cells = 0
        for member in archive.infolist():
            with archive.open(member) as part:
                xml = part.read(member.file_size)
            if b"sheetData" in xml:
                # A sheet is loaded as a full rectangle, so one far-off cell can cost gigabytes.
                check_cells(*_extent(xml), max_points)
                text_cells += xml.count(b't="s"')
            elif "sharedstrings" in member.filename.lower():
                longest_text = max(map(len, _SHARED_TEXT_END.split(xml)[1:]), default=0)
                longest_text = max(longest_text, xml.find(b"</si>") - xml.find(b"<si>"))
        # Each cell gets its own copy of a shared text.
        if longest_text * text_cells > 4 * limit:
            raise too_large


def _extent(xml: bytes) -> tuple[int, int]:
    height = max(map(int, {match[1] for match in _FILLED_ROW.finditer(xml)}), default=1)
    columns = {match[1] for match in _FILLED_COLUMN.finditer(xml)}
    return height, max(map(_column_number, columns), default=1)


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper()[:8]:
        number = 26 * number + letter - ord("A") + 1
    return number


def _chosen_sheet(workbook: CalamineWorkbook, name: str | None) -> Sheet:
    def load(name: str) -> Sheet:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        return Sheet(partial(_rows, sheet), name=name, siblings=tuple(workbook.sheet_names))

    if name is not None:
        if name not in workbook.sheet_names:
            known = ", ".join(workbook.sheet_names)
            raise ReadError(f"The workbook has no sheet “{name}”. Its sheets are: {known}.")
        return load(name)
    first, names = None, []
    for about in workbook.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible:
            sheet = load(about.name)
            if any(is_number(cell) for _, cells in sheet.sample() for cell in cells):
                first = first or sheet
                names.append(about.name)
    if first is None:
        raise ReadError("No sheet of the workbook holds any numbers.")
    if len(names) > 1:
        message = "More than one sheet of the workbook holds numbers. Which is meant?"
        raise NeedsChoice(message, "sheet", zip(names, names, strict=True))
    return first


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.start is None:
        return
    margin = [""] * sheet.start[1]  # so that columns count from the sheet's column A
    for number, values in enumerate(sheet.iter_rows(), start=1):
        cells = [_cell(value) for value in values]
        if "".join(cells).strip():
            yield number, margin + cells


def _cell(value: object) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return StoredNumber(repr(value).removesuffix(".0"))
    return str(value)

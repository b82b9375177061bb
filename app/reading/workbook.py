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
from aplab.app.reading.sheet import Row, Sheet, StoredNumber, first_few

# Cells without content are only formatting, and take no room.
_FILLED = rb"(?<!/)>(?!\s*</)"
_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Za-z]{1,8})(\d{1,12})[^<>]*""" + _FILLED)
_ROW = re.compile(
    rb"""[<:]row\s[^<>]*?\br=["'](\d{1,12})[^<>]*(?<!/)>(?:\s*<[\w:]*c\b[^<>]*/>)*+\s*<[^<>/]*"""
    + _FILLED
)
_SHARED_TEXT_END = re.compile(rb"</(?:\w+:)?si>")
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


def read_workbook(
    content: bytes, name: str | None, *, max_points: int, max_bytes: int | None
) -> Sheet:
    try:
        checked = _checked(content, max_points, max_unpacked_bytes(max_bytes))
        return _chosen_sheet(CalamineWorkbook.from_filelike(checked), name)
    except _DAMAGE as error:
        raise ReadError(f"The workbook is damaged ({error}). Save it again as xlsx.") from None


def _checked(content: bytes, max_points: int, limit: int) -> BytesIO:
    """A copy that fits in memory, with errors such as #DIV/0! as text: calamine blanks them."""
    too_large = ReadError(
        f"The workbook unpacks to too much: the limit is {limit / MEGABYTE:g} MB."
    )
    copy = BytesIO()
    with zipfile.ZipFile(BytesIO(content)) as archive, zipfile.ZipFile(copy, "w") as out:
        if "xl/workbook.xml" not in archive.namelist():
            raise ReadError("This archive is not an xlsx workbook. Save the table as xlsx or CSV.")
        if sum(member.file_size for member in archive.infolist()) > limit:
            raise too_large
        longest_text = text_cells = 0
        for name in dict.fromkeys(archive.namelist()):
            with archive.open(name) as part:
                xml = part.read(archive.getinfo(name).file_size)
            if b"sheetData" in xml:
                _check_extent(xml, max_points)
                text_cells += xml.count(b't="s"')
                xml = xml.replace(b' t="e"', b' t="str"')
            elif "sharedstrings" in name.lower():
                longest_text = max(map(len, _SHARED_TEXT_END.split(xml)[1:]), default=0)
                longest_text = max(longest_text, xml.find(b"</si>") - xml.find(b"<si>"))
            out.writestr(name, xml)
    if longest_text * text_cells > 4 * limit:  # each cell gets its own copy of a shared text
        raise too_large
    return BytesIO(copy.getvalue())


def _check_extent(xml: bytes, max_points: int) -> None:
    """A sheet is loaded as a full rectangle, so one far-off cell can cost gigabytes."""
    row_in = {cell[1].upper().decode(): cell[2] for cell in _CELL.finditer(xml)}  # by column
    lowest, widest = (
        max(row_in, key=key, default="A") for key in (lambda c: int(row_in[c]), _column_number)
    )
    height = max(map(int, [*row_in.values(), *_ROW.findall(xml)]), default=1)
    width = _column_number(widest)
    if row_in and height * width > max(100_000, len(xml)):  # a filled cell takes some 30 bytes
        column = lowest if height > width else widest
        raise ReadError(
            f"Cell {column}{int(row_in[column])} lies far from the rest of its sheet. "
            "Delete it, and save the workbook again."
        )
    check_cells(height, width, max_points)


def _column_number(letters: str) -> int:
    return sum(26**place * (ord(letter) - 64) for place, letter in enumerate(reversed(letters)))


def _chosen_sheet(workbook: CalamineWorkbook, name: str | None) -> Sheet:
    def load(name: str) -> Sheet:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        return Sheet(partial(_rows, sheet), name=name, siblings=tuple(workbook.sheet_names))

    if name is not None:
        if name not in workbook.sheet_names:
            known = ", ".join(workbook.sheet_names)
            raise ReadError(f"The workbook has no sheet “{name}”. Its sheets are: {known}.")
        return load(name)
    sheets = workbook.sheets_metadata
    visible = [about.name for about in sheets if about.visible == SheetVisibleEnum.Visible]
    if len(visible) > 1:
        cells = {
            name: [c for _, row in first_few(load(name).rows()) for c in row] for name in visible
        }
        filled = [name for name in visible if cells[name]]
        visible = [name for name in filled if any(map(is_number, cells[name]))] or filled
    if not visible:
        raise ReadError("The workbook is empty.")
    if len(visible) > 1:
        message = "More than one sheet of the workbook holds data. Which is meant?"
        raise NeedsChoice(message, {name: {"sheet": name} for name in visible})
    return load(visible[0])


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

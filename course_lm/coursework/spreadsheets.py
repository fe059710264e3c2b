"""Write tables for spreadsheets, in which people's text stays text."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from openpyxl import Workbook, load_workbook
from openpyxl.cell import Cell
from openpyxl.styles import Alignment, Font
from openpyxl.worksheet.worksheet import Worksheet

FORMULA_SIGNS = ("=", "+", "-", "@")
NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
BOLD = Font("Calibri", 11, bold=True)
CENTRED = Alignment(horizontal="center", vertical="top")


def as_csv(rows: Iterable[Sequence[object]]) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer, quoting=csv.QUOTE_ALL).writerows(map(as_csv_cell, row) for row in rows)
    text = buffer.getvalue()
    return text.encode("ascii" if text.isascii() else "utf-8-sig")  # which Excel recognises


def as_csv_cell(value: object) -> str:
    """Keep a spreadsheet from running text as a formula."""
    if not isinstance(value, str):
        return "" if value is None else f"{value:.10g}"
    text = NOT_IN_XML.sub(" ", value.replace("\r", "")).strip()
    return "'" + text if text.startswith(FORMULA_SIGNS) else text


def as_typed(cell: str) -> str:
    """Undo ``as_csv_cell``."""
    return cell.removeprefix("'") if cell[1:].startswith(FORMULA_SIGNS) else cell


def put_row(sheet: Worksheet, number: int, values: Iterable[object]) -> list[Cell]:
    """Fill a row of a workbook's sheet, and return its cells."""
    cells = []
    for column, value in enumerate(values, start=1):
        cell = sheet.cell(number, column)
        if isinstance(value, str) and value:
            text = NOT_IN_XML.sub(" ", value.replace("\r", ""))
            cell.value = re.sub(r"_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", text)  # or it is an escape
            cell.data_type = "s"
            if text.startswith(FORMULA_SIGNS):
                cell.quotePrefix = True  # so that it stays text when someone edits the cell
        elif value != "":
            cell.value = value
        cells.append(cell)
    return cells


def as_bytes(book: Workbook) -> bytes:
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def as_workbook(tables: Mapping[str, Sequence[Sequence[object]]]) -> bytes:
    """Return a sheet for each table, with its header and its first column kept in view."""
    book = Workbook()
    book.remove(book.active)
    for title, rows in tables.items():
        fill_sheet(book.create_sheet(title), rows)
    return as_bytes(book)


def fill_sheet(sheet: Worksheet, rows: Sequence[Sequence[object]]) -> None:
    sheet.freeze_panes = "B2"
    for number, row in enumerate(rows[1:], start=2):
        put_row(sheet, number, row)
    for cell, column in zip(put_row(sheet, 1, rows[0]), zip(*rows, strict=True), strict=True):
        cell.font = BOLD
        if any(isinstance(value, int | float) for value in column):
            for each in sheet[cell.column_letter]:  # or a number stands nearer the next header
                each.alignment = CENTRED
        longest = max(len(str(value or "")) for value in column)
        sheet.column_dimensions[cell.column_letter].width = min(longest, 60) + 4
    sheet.auto_filter.ref = sheet.dimensions


def percent_cells(path: Path) -> set[tuple[int, float]]:
    """Return the row and the value of each cell that a workbook shows as a percentage."""
    if path.suffix.lower() not in (".xlsx", ".xlsm"):
        return set()
    with warnings.catch_warnings(action="ignore"):  # about styles and the like
        book = load_workbook(path, data_only=True, keep_links=False)
    cells = (cell for sheet in book.worksheets for row in sheet.iter_rows() for cell in row)
    numbers = (cell for cell in cells if isinstance(cell.value, int | float))
    return {(cell.row, round(cell.value, 9)) for cell in numbers if "%" in cell.number_format}

"""Write one sheet of a workbook as tab-separated text, to be read like any other file."""

import csv
import io
import warnings
import zipfile
from typing import Any

from course_lm.errors import CourseError, list_some

MAX_UNPACKED_BYTES = 100_000_000
MAX_CELLS = 5_000_000


def sheet_as_text(name: str, raw: bytes, choice: str | int | None, decimal: str) -> str:
    sheet = choose_sheet(name, load(name, raw, values=True), choice)
    if any(cell.value is None for row in sheet.iter_rows() for cell in row):
        require_computed(name, sheet, load(name, raw, values=False)[sheet.title])
    rows = [
        [spell_cell(cell, decimal) for cell in row] for row in sheet.iter_rows(min_row=1, min_col=1)
    ]
    for merged in sheet.merged_cells.ranges:  # a label merged downwards belongs to every row
        if merged.min_col == merged.max_col:
            for row in rows[merged.min_row : merged.max_row]:
                row[merged.min_col - 1] = rows[merged.min_row - 1][merged.min_col - 1]
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    return text.getvalue()


def load(name: str, raw: bytes, values: bool) -> Any:
    import openpyxl

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(raw)).infolist())
        if unpacked <= MAX_UNPACKED_BYTES:
            with warnings.catch_warnings(action="ignore"):  # about styles and the like
                return openpyxl.load_workbook(io.BytesIO(raw), data_only=values, keep_links=False)
    except Exception as error:  # openpyxl has no one error for a damaged file
        raise CourseError(
            f"{name} is damaged, or is not an .xlsx workbook ({error}). Save it as .xlsx or CSV."
        ) from None
    raise CourseError(
        f"{name} unpacks to {unpacked:,} bytes; the limit is {MAX_UNPACKED_BYTES:,}. "
        "Save the sheet as CSV."
    )


def choose_sheet(name: str, book: Any, choice: str | int | None) -> Any:
    sheets = book.worksheets
    if choice is None:
        chosen = [s for s in sheets if s.sheet_state == "visible" and has_data(name, s)]
    else:
        chosen = [s for number, s in enumerate(sheets) if choice in (s.title, number)]
    if len(chosen) == 1 and has_data(name, chosen[0]):
        return chosen[0]
    titles = list_some([repr(sheet.title) for sheet in chosen or sheets], 10)
    if len(chosen) > 1:
        raise CourseError(
            f"{name} has several sheets with data. Choose with sheet=, from {titles}."
        )
    if choice is None or chosen:
        raise CourseError(f"{name} is empty: there is no data in {titles}.")
    raise CourseError(f"{name} has no sheet {choice!r}. Its sheets are {titles}.")


def has_data(name: str, sheet: Any) -> bool:
    if sheet.max_row * sheet.max_column > MAX_CELLS:
        raise CourseError(
            f"The sheet {sheet.title!r} of {name} spans {sheet.dimensions}; the limit is "
            f"{MAX_CELLS:,} cells. Save it as CSV."
        )
    return any(value is not None for row in sheet.values for value in row)


def require_computed(name: str, sheet: Any, formulas: Any) -> None:
    for row in formulas.iter_rows():
        for cell in row:
            stored = sheet[cell.coordinate] if cell.data_type == "f" else None
            if stored is not None and stored.value is None and stored.data_type == "n":
                raise CourseError(
                    f"{name}, cell {cell.coordinate}: this formula has no stored result. "
                    "Open the workbook in a spreadsheet program and save it again."
                )


def spell_cell(cell: Any, decimal: str) -> str:
    if cell.value is None:
        return ""
    if isinstance(cell.value, float):  # with the same mark as any numbers stored as text
        return str(cell.value).replace(".", decimal)
    if type(cell.value) is int and set(cell.number_format) == {"0"}:  # 7 shown as 007
        return str(cell.value).zfill(len(cell.number_format))
    return (
        str(cell.value).removesuffix(" 00:00:00")
        if cell.is_date
        else str(cell.value).replace("\r", "")
    )

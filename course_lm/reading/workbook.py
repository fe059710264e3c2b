"""Open one sheet of a workbook, as rows of cells."""

import io
import re
import zipfile
from datetime import timedelta
from pathlib import PurePosixPath
from typing import Any
from xml.etree import ElementTree

import python_calamine as calamine

from course_lm.errors import CourseError, list_some

MAX_UNPACKED_BYTES = 100_000_000
MAX_CELLS = 5_000_000
FILLED_CELL = re.compile(rb' r="([A-Z]+)(\d+)"[^<>/]*>')
FORMULA = re.compile(rb'<c r="(\w+)"([^>]*)><f\b[^>]*>(?:[^<]*</f>)?(?:<v>([^<]*))?')


def is_workbook(raw: bytes) -> bool:
    """Tell by a file's first bytes whether it is .xlsx or .ods (a zip), or .xls."""
    return raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def is_ods(raw: bytes) -> bool:
    return b"opendocument" in raw[:99]


def sheet_rows(name: str, raw: bytes, choice: str | int | None) -> list[list[Any]]:
    try:
        sheet = open_sheet(name, raw, choice)
    except (calamine.CalamineError, zipfile.error, KeyError, ElementTree.ParseError) as error:
        raise CourseError(
            f"{name} is damaged, locked, or not a workbook ({error}). Save it as .xlsx or CSV."
        ) from None
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    unmerge(rows, [] if is_ods(raw) else sheet.merged_cell_ranges or [])
    return rows


def open_sheet(name: str, raw: bytes, choice: str | int | None) -> Any:
    """Return the chosen sheet, or the only visible one with data."""
    xml, filled = sheets_as_xml(name, raw) if zipfile.is_zipfile(io.BytesIO(raw)) else {}, []
    book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(raw))
    sheets = [s for s in book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
    if choice is None:
        chosen = [s.name for s in sheets if s.visible == calamine.SheetVisibleEnum.Visible]
    elif not (chosen := [s.name for n, s in enumerate(sheets) if choice in (s.name, n)]):
        titles = list_some([repr(sheet.name) for sheet in sheets], 10)
        raise CourseError(f"{name} has no sheet {choice!r}. Its sheets are {titles}.")
    for title in chosen:
        corners = FILLED_CELL.findall(xml.get(title, b""))  # before calamine fills the rectangle
        letters = max(dict(corners), key=lambda column: column.rjust(3), default=b"A")
        width = sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))
        require_size(name, title, int(corners[-1][1]) if corners else 0, width)
        sheet = book.get_sheet_by_name(title, load_merged_cells=not is_ods(raw))
        if end := sheet.end:
            require_size(name, title, end[0] + 1, end[1] + 1)
            filled.append(sheet)
    if not filled:
        raise CourseError(f"{name} is empty: there is no data in {list_some(chosen, 10)}.")
    if len(filled) > 1:
        titles = list_some([repr(sheet.name) for sheet in filled], 10)
        raise CourseError(f"{name} has several sheets with data. Give sheet=, from {titles}.")
    require_computed(name, xml.get(filled[0].name, b""), b"fullCalcOnLoad" in xml.get("", b""))
    return filled[0]


def require_small(name: str, archive: zipfile.ZipFile) -> None:
    if (unpacked := sum(part.file_size for part in archive.infolist())) > MAX_UNPACKED_BYTES:
        limit = f"the limit is {MAX_UNPACKED_BYTES:,}"
        raise CourseError(f"{name} unpacks to {unpacked:,} bytes; {limit}. Save the sheet as CSV.")


def require_size(name: str, title: str, height: int, width: int) -> None:
    if height * width > MAX_CELLS:
        raise CourseError(
            f"The sheet {title!r} of {name} spans {height:,} rows and {width:,} columns; the limit "
            f"is {MAX_CELLS:,} cells. Clear any stray cell, or save it as CSV."
        )


def sheets_as_xml(name: str, raw: bytes) -> dict[str, bytes]:
    """Return each sheet of an .xlsx file by its title, and the workbook's settings under ""."""
    archive = zipfile.ZipFile(io.BytesIO(raw))
    require_small(name, archive)
    if is_ods(raw) and re.search(rb'rows-spanned="(?!1")', archive.read("content.xml")):
        raise CourseError(f"{name} has cells merged downwards. Unmerge them, or save it as .xlsx.")
    if "xl/workbook.xml" not in archive.namelist():
        return {}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {link.get("Id"): PurePosixPath("/xl", link.attrib["Target"]) for link in links}
    found = {"": archive.read("xl/workbook.xml")}
    for sheet in ElementTree.fromstring(found[""]).iterfind(".//{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        found[sheet.attrib["name"]] = archive.read(str(parts[link])[1:])
    return found


def require_computed(name: str, xml: bytes, asks_to_be_computed: bool) -> None:
    """Refuse formulas with no result. openpyxl stores none, and XlsxWriter stores 0 for each."""
    formulas = FORMULA.findall(xml) if b"<f" in xml else []
    cells = [cell for cell, kind, result in formulas if not result and b't="str"' not in kind]
    if asks_to_be_computed:
        cells += [cell for cell, _, result in formulas if result == b"0"]
    if cells:
        raise CourseError(
            f"{name}, cell {cells[0].decode()}: this formula was never computed. Open the workbook "
            "in a spreadsheet, recalculate it (Ctrl+Shift+F9 in LibreOffice), and save it."
        )


def spell(value: Any, decimal: str = ".") -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0").replace(".", decimal)
    if isinstance(value, timedelta) and value.days > 0:  # which str would write with "1 day,"
        hours, rest = str(timedelta(0, value.seconds, value.microseconds)).split(":", 1)
        return f"{24 * value.days + int(hours)}:{rest}"
    return value.value if isinstance(value, calamine.CellError) else str(value).strip()


def unmerge(rows: list[list[Any]], merged: list[Any]) -> None:
    """Give a label that is merged downwards to each of its rows, and join a header's two rows.

    Under ``Plot | Weight`` over ``| before | after``, the names are Plot, Weight before and so on.
    """
    sizes = [len(row) - row.count("") for row in rows[:50]]
    header = next((i for i, size in enumerate(sizes) if size > 1 and 3 * size > max(sizes)), 0)
    merged = [(a, b) for a, b in merged if a[0] < len(rows) and a[1] < len(rows[0])]
    depth = max((bottom for (top, _), (bottom, _) in merged if top == header), default=header)
    for (top, left), (bottom, right) in merged:
        if header <= top < depth:
            span = rows[top][left : right + 1]
            rows[top][left : right + 1] = span[:1] * len(span)
        elif top > depth and left == right:
            for row in rows[top : bottom + 1]:
                row[left] = rows[top][left]
    names = [" ".join(map(spell, parts)) for parts in zip(*rows[header : depth + 1], strict=True)]
    rows[header : depth + 1] = [names] + [[""] * len(names)] * len(rows[header + 1 : depth + 1])

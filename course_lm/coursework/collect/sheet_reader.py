"""Read the rows of a marking sheet as a marker left it: a workbook, or a CSV file."""

import csv
import io
import re
import warnings
import zipfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import openpyxl
from openpyxl.cell import Cell, MergedCell

from course_lm.coursework.spreadsheets import as_typed
from course_lm.coursework.store.migrations import is_first_sheet
from course_lm.errors import CourseError
from course_lm.files import contents_of, files_under
from course_lm.reading.source import as_utf8
from course_lm.reading.workbook import require_small

COLUMNS = ["student_id", "answer", "figures", "plots", "mark", "out of", "comment", "ref"]
"""The ref stands beyond the mark, so that no block of columns can be sorted alone unnoticed."""
MARK_FROM = "Mark from 0 to"
UNREADABLE = (".xls", ".ods", ".fods", ".numbers", ".xlsb", ".txt", ".tsv")
GARBLED = re.compile(r"[\xc0-\xff]{3}")
"""How Cyrillic or Greek looks when read as Windows-1252. No Western word has such a run."""

Cells = list[list[object]]


@dataclass
class SheetRow:
    place: str
    student: str
    answer: str
    ref: str
    figures: str = ""
    mark: float | None = None
    out_of: float | None = None
    comment: str = ""
    extra: dict[str, object] = field(default_factory=dict)
    """Columns that the marker added."""

    @property
    def is_filled_in(self) -> bool:
        return self.mark is not None or bool(self.comment or self.extra)


@dataclass
class Sheet:
    path: Path
    raw: bytes
    above: list[str]
    """The text over the header."""
    rows: list[SheetRow]
    is_of_first_release: bool = False
    """Such a sheet has no column ``out of``, and is out of the points that were handed out."""

    @property
    def maximum(self) -> float | None:
        """As the text over the header states it."""
        found = re.search(rf"{MARK_FROM} (\d+(?:\.\d+)?)\.", " ".join(self.above))
        return float(found[1]) if found else None


def read_sheets(folder: Path, encoding: str | None) -> list[Sheet]:
    """Every sheet in the folder is read, so several markers can each work in a copy."""
    inner = (p for p in contents_of(folder) if p.is_dir() and p.name not in ("earlier", "answers"))
    if stray := sheets_among([path for each in inner for path in files_under(each)]):
        raise CourseError(f"{stray[0]} is not read. If it holds marks, move it into {folder}.")
    return [read_sheet(path, encoding) for path in sheets_among(contents_of(folder))]


def sheets_among(paths: list[Path]) -> list[Path]:
    for path in paths:
        if path.suffix.lower() in UNREADABLE:
            raise CourseError(
                f"{path} is not read. If it holds marks, save it as .xlsx in the same folder. "
                "Then move it away."
            )
    return [path for path in paths if path.suffix.lower() in (".xlsx", ".xlsm", ".csv")]


def read_sheet(path: Path, encoding: str | None) -> Sheet:
    sheet = Sheet(path, path.read_bytes(), [], [])
    for header, above, rows in tables_in(path, sheet.raw, encoding, "mark"):
        if absent := {"student_id", "answer", "comment"} - set(map(str.lower, header)):
            raise CourseError(f"{path}: the column {min(absent)!r} is gone. Put it back.")
        sheet.is_of_first_release = is_first_sheet(header)
        sheet.above += above
        sheet.rows += [read_row(f"{path}, row {number}", header, cells) for number, cells in rows]
    return sheet


class Found(NamedTuple):
    header: list[str]
    above: list[str]
    rows: list[tuple[int, list[object]]]
    """Each with its number."""


def tables_in(path: Path, raw: bytes, encoding: str | None, column: str) -> list[Found]:
    """Return each table in the file whose header has this column."""
    is_csv, found = path.suffix.lower() == ".csv", []
    for table in csv_tables(path, raw, encoding) if is_csv else workbook_tables(path, raw):
        names = [[as_text(cell).strip() for cell in row] for row in table[:20]]
        top = next((n for n, row in enumerate(names) if column in map(str.lower, row)), None)
        if top is not None:
            above = [cell for row in names[:top] for cell in row if cell]
            below = enumerate(table[top + 1 :], start=top + 2)
            rows = [(n, row) for n, row in below if any(as_text(cell).strip() for cell in row)]
            found.append(Found(names[top], above, rows))
    if not found:
        raise CourseError(
            f"{path} has no column {column!r}. Put it back, or move the file out of that folder."
        )
    return found


def workbook_tables(path: Path, raw: bytes) -> list[Cells]:
    def shown(cell: Cell | MergedCell) -> object:
        is_percent = isinstance(cell.value, int | float) and "%" in cell.number_format
        return f"{cell.value:.0%}" if is_percent else cell.value

    try:
        require_small(str(path), zipfile.ZipFile(io.BytesIO(raw)))
        with warnings.catch_warnings(action="ignore"):  # about styles and the like
            book = openpyxl.load_workbook(io.BytesIO(raw), data_only=True, keep_links=False)
    except CourseError:
        raise
    except Exception as error:  # openpyxl has no one error for a damaged file
        raise CourseError(f"{path} is damaged, or is not an .xlsx workbook ({error}).") from None
    return [[list(map(shown, row)) for row in page.iter_rows()] for page in book.worksheets]


def csv_tables(path: Path, raw: bytes, encoding: str | None) -> list[Cells]:
    """Return the file as each separator would cut it. The header shows which is right."""
    text = as_utf8(f"{path} (give --encoding)", raw, encoding).decode()
    if encoding is None and (garbled := GARBLED.search(text)) and garbled[0].encode() not in raw:
        raise CourseError(
            f"{path} was not saved as UTF-8, and reads as {garbled[0]!r} in Windows-1252. Name its "
            "encoding, such as --encoding cp1251 for Cyrillic, or save it as CSV UTF-8."
        )
    try:
        cuts = [csv.reader(io.StringIO(text, newline=""), delimiter=sep) for sep in ",;\t"]
        return [[list(map(as_typed, row)) for row in cut] for cut in cuts]
    except csv.Error as error:
        raise CourseError(f"{path} cannot be read ({error}). Is a quote not closed?") from None


def read_row(place: str, header: list[str], cells: list[object]) -> SheetRow:
    """A column that someone has added under one of our names, such as Mark, counts as ours."""
    ours: dict[str, list[str]] = {name: [] for name in COLUMNS}
    extra = {}
    for position, cell in enumerate(cells):
        name = header[position] if position < len(header) else ""
        if not (text := as_text(cell).strip()):
            continue
        if name.lower() in ours:
            ours[name.lower()].append(text)
        else:
            extra[name if name and name not in extra else f"column {position + 1}"] = cell
    student, answer, ref, figures = (
        next(iter(ours[name]), "") for name in ("student_id", "answer", "ref", "figures")
    )
    mark, out_of = (one_number(place, name, ours[name]) for name in ("mark", "out of"))
    comment = "\n".join(dict.fromkeys(ours["comment"]))
    return SheetRow(place, student, answer, ref, figures, mark, out_of, comment, extra)


def one_number(place: str, name: str, texts: list[str]) -> float | None:
    for text in texts:
        if not re.fullmatch(r"\d+([.,]\d*)?|[.,]\d+", text):
            raise CourseError(f"{place}: the {name} {text!r} is not a plain number, such as 2.5.")
    numbers = {float(text.replace(",", ".")) for text in texts}
    if len(numbers) > 1:
        raise CourseError(
            f"{place}: two columns are called {name!r}, and hold {' and '.join(texts)}. "
            "Give one of them another name."
        )
    return next(iter(numbers), None)


def as_text(cell: object) -> str:
    return "" if cell is None else str(cell)

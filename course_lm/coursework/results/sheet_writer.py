"""Keep each question's marking sheet up to date, without losing what a marker typed."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.worksheet import Worksheet

from course_lm.coursework.collect.sheet_reader import COLUMNS, MARK_FROM, Sheet, SheetRow
from course_lm.coursework.results.to_mark import ToMark
from course_lm.coursework.spreadsheets import BOLD, CENTRED, as_bytes, put_row
from course_lm.coursework.store.facts import Facts, Mark
from course_lm.coursework.store.folders import move_aside
from course_lm.coursework.store.key import Question
from course_lm.files import write_whole

WIDTHS = {"answer": 70, "figures": 30, "plots": 16, "mark": 9, "out of": 9, "comment": 34}
WRAPPED = Alignment(wrap_text=True, vertical="top")
TO_FILL_IN = PatternFill("solid", fgColor="FFF8DC")
LINK = Font("Calibri", 11, color="0563C1", underline="single")
RULED = Border(bottom=Side("thin", "BBBBBB"))
UNRECORDED = "These students worked on the question, but recorded no answer, or more than one."
TALLEST = 400  # in points; a spreadsheet allows little more


@dataclass(frozen=True)
class Renewal:
    """A new sheet, and the old ones that it replaces."""

    path: Path
    content: bytes
    """Empty if no row is left for it."""
    replaces: list[Sheet]


def plan_renewal(
    path: Path, question: Question, wanted: list[ToMark], sheets: list[Sheet], facts: Facts
) -> Renewal | None:
    """Return None if the sheet holds every answer and mark, under the present wording."""
    own = [sheet for sheet in sheets if sheet.path in (path, path.with_suffix(".csv"))]
    others = [row for sheet in sheets if sheet not in own for row in sheet.rows]
    marked_elsewhere = {row.ref for row in others if row.mark is not None}
    current = {each.ref: each for each in wanted}
    rows = rows_to_keep(own, current)
    listed = marked_elsewhere | {row.ref for row in rows}
    rows += [SheetRow("", "", "", ref) for ref in current if ref not in listed]
    for row in rows:
        marks = [mark for mark in facts.said(Mark, row.ref) if mark.share is not None]
        if row.ref in marked_elsewhere:
            marks = [mark for mark in marks if mark.sheet == path.stem]
        bring_up_to_date(row, current.get(row.ref), marks, question.points)
    if not rows:
        return Renewal(path, b"", own) if own else None
    if is_up_to_date(own, path, question, rows):
        return None
    return Renewal(path, write_sheet(question, rows, current), own)


def rows_to_keep(sheets: list[Sheet], current: dict[str, ToMark]) -> list[SheetRow]:
    """Return a copy of each row that counts or that someone has typed in, in the marker's order."""
    rows: dict[str, SheetRow] = {}
    for row in (row for sheet in sheets for row in sheet.rows):
        if row.ref in current or row.is_filled_in:
            first = rows.setdefault(row.ref or row.place, replace(row))
            first.extra = first.extra | row.extra
    return list(rows.values())


def bring_up_to_date(row: SheetRow, wanted: ToMark | None, marks: list[Mark], most: float) -> None:
    if wanted:
        row.student, row.answer, row.figures = wanted.student, wanted.answer, wanted.figures
    if len(marks) == 1:
        row.mark, row.out_of, row.comment = marks[0].share, 1, marks[0].comment
    if row.mark is not None:
        row.mark = round(row.mark / (row.out_of or most) * most, 9)
    row.out_of = most


def is_up_to_date(own: list[Sheet], path: Path, question: Question, fresh: list[SheetRow]) -> bool:
    def summary(rows: list[SheetRow]) -> list[tuple[object, ...]]:
        return [(row.ref, row.mark and round(row.mark, 6), row.out_of, row.figures) for row in rows]

    if [sheet.path for sheet in own] != [path]:
        return False
    return own[0].above == wording(question) and summary(own[0].rows) == summary(fresh)


def wording(question: Question) -> list[str]:
    paragraphs = [" ".join(part.split()) for part in question.wording.split("\n\n")]
    guide = "A full answer:" if question.is_written else UNRECORDED
    return [
        "\n".join([question.title, *paragraphs]).replace("`", "").strip(),
        "\n• ".join([f"{MARK_FROM} {question.points:g}. {guide}", *question.rubric])
        .replace("`", "")
        .strip(),
    ]


def write_sheet(question: Question, rows: list[SheetRow], current: dict[str, ToMark]) -> bytes:
    book = Workbook()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "Marking", "A3"
    asked, rubric = wording(question)
    for cell in put_row(sheet, 1, [asked, None, rubric]):
        cell.alignment = WRAPPED
    sheet.merge_cells("A1:B1")
    sheet.merge_cells("C1:G1")
    sheet.row_dimensions[1].height = min(TALLEST / 2, height_of([(asked, 84), (rubric, 90)]))
    added = list(dict.fromkeys(name for row in rows for name in row.extra))
    for cell in put_row(sheet, 2, [*COLUMNS, *added]):
        cell.font = BOLD
        sheet.column_dimensions[cell.column_letter].width = WIDTHS.get(cell.value, 16)
    for number, row in enumerate(rows, start=3):
        write_row(sheet, number, row, current.get(row.ref), added)

    last = max(3, len(rows) + 2)
    check = DataValidation("decimal", "0", f"{question.points:g}", operator="between")
    check.showErrorMessage, check.allow_blank = True, True
    check.error = f"Type a number from 0 to {question.points:g}."
    check.add(f"E3:E{last}")
    sheet.add_data_validation(check)
    sheet.auto_filter.ref = f"A2:{sheet.cell(2, len(COLUMNS) + len(added)).column_letter}{last}"
    return as_bytes(book)


def write_row(
    sheet: Worksheet, number: int, row: SheetRow, wanted: ToMark | None, added: list[str]
) -> None:
    link = f"{len(wanted.plots)}: open page" if wanted else "no longer counts"
    values = [
        row.student,
        row.answer,
        row.figures,
        link,
        row.mark,
        row.out_of,
        row.comment,
        row.ref,
    ]
    cells = put_row(sheet, number, [*values, *map(row.extra.get, added)])
    for cell, name in zip(cells, [*COLUMNS, *added], strict=True):
        cell.alignment, cell.border = CENTRED if name in ("mark", "out of") else WRAPPED, RULED
    page, mark, comment = (cells[COLUMNS.index(name)] for name in ("plots", "mark", "comment"))
    if wanted:
        page.hyperlink, page.font = f"answers/{row.ref}.html", LINK
    mark.fill = comment.fill = TO_FILL_IN
    comment.number_format = "@"  # so that "-1 for the units" is not taken for a formula
    texts = [(row.answer, 70), (row.figures, 30), (row.comment, 34), (row.student, 16)]
    sheet.row_dimensions[number].height = min(TALLEST, height_of(texts))


def height_of(texts: list[tuple[str, int]]) -> float:
    """Return the points that wrapped texts need, in columns of these widths."""
    return 6 + 15 * max(
        sum(math.ceil(len(line) / width) or 1 for line in text.split("\n")) for text, width in texts
    )


def renew(renewal: Renewal) -> bool:
    """Move the old sheets aside and write the new. Return False if a marker has just saved one.

    The old sheet is moved first and compared afterwards, so no save can fall between the two.
    """
    for sheet in renewal.replaces:
        aside = move_aside(sheet.path)
        if aside.read_bytes() != sheet.raw:
            if not sheet.path.exists():
                aside.rename(sheet.path)
            return False
    if renewal.path.exists():
        return False
    if renewal.content:
        write_whole(renewal.path, renewal.content)
    return True

"""Gather the marks for written answers from the sheets, and make sure whose each is.

A row's ``ref`` follows from the student and the answer, and is checked against both. So a mark
survives sorting, and is never applied to another student or to another answer.
"""

import hashlib
import json
import math
import re
from collections import defaultdict
from pathlib import Path

from course_lm.coursework.key import Key
from course_lm.coursework.ledger import Mark
from course_lm.coursework.sheet_reader import Sheet, SheetRow, read_sheet
from course_lm.errors import CourseError
from course_lm.files import contents_of

UNREADABLE = (".xls", ".ods", ".fods", ".numbers", ".xlsb", ".txt", ".tsv")


def reference(variant: str, question: str, answer: str) -> str:
    return "r" + hashlib.sha256(json.dumps([variant, question, answer]).encode()).hexdigest()[:12]


def read_sheets(folder: Path, encoding: str | None) -> list[Sheet]:
    """Every sheet in the folder is read, so several markers can each work in a copy."""
    paths = contents_of(folder)
    for path in paths:
        if path.suffix.lower() in UNREADABLE:
            raise CourseError(
                f"{path} is not read. If it holds marks, save it as .xlsx in the same folder. "
                "Then move it out of that folder."
            )
    return [
        read_sheet(p, encoding) for p in paths if p.suffix.lower() in (".xlsx", ".xlsm", ".csv")
    ]


def gather_marks(sheets: list[Sheet], marks: dict[str, Mark], key: Key) -> list[str]:
    """Bring ``marks`` up to date with the sheets. Return what the instructor should know."""
    first_points = {question["id"]: question["first_points"] for question in key["questions"]}
    found: dict[str, list[tuple[Sheet, SheetRow]]] = defaultdict(list)
    by_content, notices = defaultdict(list), []
    for ref, mark in marks.items():
        by_content[content(mark["student"], mark["answer"])].append(ref)
    for sheet in sheets:
        for row in sheet.rows:
            identify(row, sheet, marks, by_content[content(row.student, row.answer)])
            if row.ref in marks:
                row.out_of = row.out_of or first_points[marks[row.ref]["question"]]
                found[row.ref].append((sheet, row))
        if unknown := sum(row.mark is not None and row.ref not in marks for row in sheet.rows):
            notices.append(f"{sheet.path} has {unknown} mark(s) for answers that no file holds.")
    for ref, rows in found.items():
        notices += update(marks[ref], rows)
    return notices


def identify(row: SheetRow, sheet: Sheet, marks: dict[str, Mark], fitting: list[str]) -> None:
    """Make sure that the row's ref is the one for its student and its answer."""
    if row.ref in fitting or (row.ref and row.ref not in marks and not fitting):
        return
    in_question = [ref for ref in fitting if marks[ref]["question"] in sheet.path.stem]
    candidates = in_question or fitting
    if not row.ref and len(candidates) == 1:
        row.ref = candidates[0]
    elif row.mark is None and not row.comment:
        row.ref = ""  # nothing is at stake, and the answer will be put on the sheet again
    elif not (row.student or row.answer):
        raise CourseError(
            f"{row.place}: this row has no student and no answer. If the marks have slipped by a "
            "row, move them back. Put totals and notes in a column of your own."
        )
    elif fitting:
        raise CourseError(
            f"{row.place}: the ref belongs to another row, so some columns were sorted without the "
            "others. Undo that. Or, if each mark stands beside the answer that it was given for, "
            "delete the column 'ref'."
        )
    else:
        raise CourseError(
            f"{row.place}: the student and the answer are not as they were handed in. Undo the "
            "change or the sort, or delete the row and mark the answer when it comes back."
        )


def content(student: str, answer: str) -> tuple[str, str]:
    """Reduce a row to what every spreadsheet and encoding leaves as it is."""
    plain = re.sub(r"_?x[0-9A-Fa-f]{4}_|[^A-Za-z0-9]", "", answer)
    return student.lstrip("0").casefold(), plain.lower().lstrip("0")


def update(mark: Mark, rows: list[tuple[Sheet, SheetRow]]) -> list[str]:
    given = [(sheet, row, share_in(row)) for sheet, row in rows if row.mark is not None]
    for _, row, share in given[1:]:
        if not math.isclose(share, given[0][2], abs_tol=1e-6):
            raise CourseError(
                f"{mark['student']} has two different marks for one answer: {given[0][1].place}, "
                f"and {row.place}. Remove one."
            )
    comment = "\n".join(dict.fromkeys(row.comment for _, row in rows if row.comment))
    if given:
        mark.update({"share": given[0][2], "comment": comment, "sheet": given[0][0].path.name})
    elif mark["share"] is None or any(sheet.path.name == mark["sheet"] for sheet, _ in rows):
        # A mark whose sheet or row has gone is kept. One that was rubbed out is not.
        was = mark["share"]
        mark.update({"share": None, "comment": comment})
        if was is not None:
            return [f"{rows[0][1].place}: the mark of {mark['student']}, {was:.0%}, was removed."]
    return []


def share_in(row: SheetRow) -> float:
    mark, most = row.mark or 0, row.out_of or 0
    if mark > most or not most:
        raise CourseError(f"{row.place}: the mark '{mark:g}' is not a number from 0 to {most:g}.")
    return mark / most

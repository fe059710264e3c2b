"""The sheets on which a person marks written answers, one sheet for each question.

A row is found by its ``ref``, which follows from the student and the answer. So a mark survives
sorting, and a spreadsheet's liberties with ids, and is never applied to a different answer.
"""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from course_lm.data.reader import read_text_rows
from course_lm.errors import CourseError
from course_lm.teaching.coursework.files import write_csv
from course_lm.teaching.coursework.key import Question

COLUMNS = ["ref", "student_id", "answer", "mark", "comment"]


def reference(variant: str, question: str, answer: str) -> str:
    return "r" + hashlib.sha256(json.dumps([variant, question, answer]).encode()).hexdigest()[:12]


@dataclass
class MarkingSheet:
    path: Path
    rows: dict[str, dict[str, str]]
    marks: dict[str, float]
    has_grown: bool = False

    def mark_for(self, ref: str, student: str, answer: str) -> tuple[float | None, str]:
        """Return the mark and the comment. An answer that is not on the sheet joins it."""
        if ref not in self.rows:
            self.rows[ref] = {"ref": ref, "student_id": student, "answer": answer}
            self.has_grown = True
        return self.marks.get(ref), self.rows[ref].get("comment", "")

    def save(self) -> None:
        """Rows are only ever added, so no mark or comment is lost."""
        if self.has_grown:
            header = list(dict.fromkeys([*COLUMNS, *next(iter(self.rows.values()))]))
            write_csv(self.path, header, ([r.get(c) for c in header] for r in self.rows.values()))


def open_sheet(folder: Path, question: Question) -> MarkingSheet:
    sheet = MarkingSheet(folder / f"{question['id']}.csv", {}, {})
    if (workbook := sheet.path.with_suffix(".xlsx")).exists():
        raise CourseError(
            f"Marks are read from {sheet.path.name}. Save {workbook} so, then move it."
        )
    if not sheet.path.exists():
        return sheet
    rows, grid = read_text_rows(sheet.path, header=1)
    for row, cells in rows.items():
        if not cells.get("ref") or "mark" not in cells or cells["ref"] in sheet.rows:
            raise grid.error(
                row, "each row needs its own ref, as it was written, and a mark column."
            )
        sheet.rows[cells["ref"]] = cells
        if cells["mark"]:
            digits = cells["mark"].replace(",", ".")
            if not digits.replace(".", "", 1).isdecimal() or float(digits) > question["points"]:
                fault = (
                    f"the mark {cells['mark']!r} is not a number from 0 to {question['points']:g}."
                )
                raise grid.error(row, fault)
            sheet.marks[cells["ref"]] = float(digits)
    return sheet

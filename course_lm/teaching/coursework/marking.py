"""The sheets on which a person marks written answers, one sheet for each question.

A row is found by its ``ref``, which follows from the student and the answer. So a mark survives
sorting, and a spreadsheet's liberties with ids, and is never applied to a different answer.
"""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from course_lm.data.reader import read_text_rows
from course_lm.errors import CourseError
from course_lm.teaching.coursework.files import as_typed, write_csv
from course_lm.teaching.coursework.key import Question

COLUMNS = ["ref", "student_id", "answer", "figures", "mark", "comment"]


def reference(variant: str, question: str, answer: str) -> str:
    return "r" + hashlib.sha256(json.dumps([variant, question, answer]).encode()).hexdigest()[:12]


@dataclass
class MarkingSheet:
    path: Path
    rows: dict[str, dict[str, str]]
    marks: dict[str, float]
    has_grown: bool = False

    def mark_for(self, ref: str, **cells: str) -> tuple[float | None, str]:
        """Return the mark and the comment. An answer that is not on the sheet joins it."""
        if ref not in self.rows:
            self.rows[ref] = {"ref": ref} | cells
            self.has_grown = True
        return self.marks.get(ref), self.rows[ref].get("comment", "")

    def save(self) -> None:
        """Rows are only ever added, so no mark or comment is lost."""
        if self.has_grown:
            header = list(dict.fromkeys([*COLUMNS, *next(iter(self.rows.values()))]))
            write_csv(self.path, header, ([r.get(c) for c in header] for r in self.rows.values()))


def open_sheet(folder: Path, question: Question) -> MarkingSheet:
    sheet = MarkingSheet(folder / f"{question['id']}.csv", {}, {})
    if not sheet.path.exists():
        return sheet
    rows, grid = read_text_rows(sheet.path, is_ours=True)
    if absent := {"ref", "mark", "comment"} - {name.lower() for name in grid.layout.names}:
        raise grid.source.error(1, f"the column {min(absent)!r} is gone. Put it back.")
    for row, typed in rows.items():
        cells = {(c.lower() if c.lower() in COLUMNS else c): as_typed(v) for c, v in typed.items()}
        if not cells["ref"] or cells["ref"] in sheet.rows:
            raise grid.error(row, "this row has no ref of its own. Restore it, or remove the row.")
        sheet.rows[cells["ref"]] = cells
        if mark := cells["mark"]:
            digits, most = mark.replace(",", "."), question["points"]
            if not digits.replace(".", "", 1).isdecimal() or float(digits) > most:
                raise grid.error(row, f"the mark {mark!r} is not a number from 0 to {most:g}.")
            sheet.marks[cells["ref"]] = float(digits)
    return sheet


def require_only(folder: Path, sheets: Iterable[MarkingSheet]) -> None:
    """Marks that were saved under another name would be passed over in silence."""
    for path in sorted(set(folder.glob("[!.~]*")) - {sheet.path for sheet in sheets}):
        if path.suffix.lower() in (".csv", ".xlsx", ".xls", ".ods", ".numbers"):
            raise CourseError(
                f"{path} is not read. If it holds marks, save it as CSV under its question's name. "
                "Then move it out of that folder."
            )

"""Read a class list, as a spreadsheet or a learning platform exports it."""

from dataclasses import replace
from pathlib import Path

from course_lm.coursework.lms import PLATFORMS
from course_lm.coursework.lms.platform import Listed, Roster
from course_lm.coursework.store.folders import id_fault
from course_lm.coursework.tables import Table, read_table
from course_lm.errors import CourseError, list_some

ID_COLUMN = "student_id"
NOT_STUDENTS = {"Points Possible", "Manual Posting", "Student, Test"}
"""Rows that a list may have kept from the export that it was made from."""


def read_roster(path: Path, id_column: str | None = None, encoding: str | None = None) -> Roster:
    """Without ``id_column``, go by ``student_id``, or else as the exporting platform does."""
    table, wanted = read_table(path, encoding), id_column or ID_COLUMN
    ids = table.place_of(wanted)
    exports = (platform.roster_in(table, ids) for platform in PLATFORMS.values())
    roster = next(filter(None, exports), None)
    if ids is not None and roster:
        listed = [under(student, table, ids) for student in roster.listed]
        roster = replace(roster, listed=listed, id_column=wanted)
    elif ids is not None:
        roster = Roster(by_column(table, ids), wanted)
    elif id_column or roster is None:
        raise CourseError(
            f"{path} has no column {wanted!r}, only {list_some(table.header, 12)}. "
            "Rename the column of ids, or name it with --id-column."
        )
    if not roster.listed:
        raise CourseError(f"{path} lists no students.")
    require_sound_ids(table, roster.listed)
    return roster


def under(student: Listed, table: Table, ids: int) -> Listed:
    """Go by a chosen column of a platform's export, where the student has something in it."""
    details = {name: cell for name, cell in student.details.items() if name != table.header[ids]}
    return replace(student, id=student.cells[ids] or student.id, details=details)


def by_column(table: Table, ids: int) -> list[Listed]:
    whole = table.name_place
    first = table.place_of("first name", "given name")
    last = table.place_of("last name", "surname", "family name")
    parts = [first, last] if whole in (None, ids) else [whole]
    others = [place for place in range(len(table.header)) if place not in (ids, whole)]
    if table.header.count(table.header[ids]) > 1:
        raise CourseError(f"{table.name} has duplicate columns named {table.header[ids]!r}.")
    listed = []
    for row, line in zip(table.rows, table.lines, strict=True):
        if row[ids] or not NOT_STUDENTS & set(row):
            name = " ".join(row[place] for place in parts if place is not None).strip()
            listed.append(Listed(row[ids], name, table.details(row, others), line, row))
    return listed


def require_sound_ids(table: Table, listed: list[Listed]) -> None:
    first_lines: dict[str, int] = {}
    for student in listed:
        fault = id_fault(student.id)
        if (earlier := first_lines.setdefault(student.id.casefold(), student.line)) != student.line:
            fault = (
                f"the id {student.id!r} repeats the one on line {earlier}, "
                "or differs from it only in case."
            )
        if fault:
            raise CourseError(f"{table.name}, line {student.line}: {fault}")

"""Read a class list, as a spreadsheet or a learning platform exports it."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

from course_lm.coursework.platforms import canvas, moodle
from course_lm.coursework.platforms.tables import Listed, Table, read_table
from course_lm.errors import CourseError, list_some

ID_COLUMN = "student_id"
NOT_STUDENTS = {"Points Possible", "Manual Posting", "Student, Test"}  # rows that Canvas adds
SAFE_ID = re.compile(r"#?[^\W_](?:[\w.@+' -]{0,118}\w)?")
WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(?:\..*)?", re.IGNORECASE)

Details = dict[str, str]
"""A student's other columns. ``name`` is always among them."""


@dataclass(frozen=True)
class Roster:
    listed: list[Listed]
    id_column: str
    source: str
    """``worksheet``, ``participants`` or ``grade export`` from Moodle, ``canvas``, or ``plain``."""
    has_passing_ids: bool
    """Whether the ids are Moodle's participant numbers, which differ in every assignment."""

    @property
    def students(self) -> dict[str, Details]:
        """Each student's details by id, in the roster's order."""
        return {each.id: {"name": each.name} | each.details for each in self.listed}


def read_roster(path: Path, id_column: str | None = None, encoding: str | None = None) -> Roster:
    """Without ``id_column``, go by ``student_id``, or else as the exporting platform does."""
    table = read_table(path, encoding)
    ids = table.place_of(id_column or ID_COLUMN)
    listed = canvas.students_in(table)
    if listed is None and (ids is None or moodle.is_worksheet(table) or is_moodles(table, ids)):
        listed = moodle.students_in(table)
    if ids is None and (id_column or listed is None):
        raise CourseError(
            f"{path} has no column {id_column or ID_COLUMN!r}, only {list_some(table.header, 12)}. "
            "Rename the column of ids, or name it with --id-column."
        )
    source = "plain" if listed is None else source_of(table)
    if ids is not None:
        id_column = id_column or ID_COLUMN
        listed = by_column(table, ids) if listed is None else [under(e, table, ids) for e in listed]
    elif source == "canvas":
        id_column = "SIS Login ID" if "SIS Login ID" in table.header else "ID"
    else:
        id_column = "Email address" if table.email_place else table.header[0]
    if not listed:
        raise CourseError(f"{path} lists no students.")
    require_sound_ids(table, listed)
    has_passing_ids = source == "worksheet" and table.place_of(id_column) == 0
    return Roster(listed, id_column, source, has_passing_ids)


def source_of(export: Table) -> str:
    if canvas.is_gradebook(export):
        return "canvas"
    if moodle.is_worksheet(export):
        return "worksheet"
    return "grade export" if moodle.is_grade_export(export) else "participants"


def is_moodles(table: Table, ids: int) -> bool:
    return table.header[0] == "First name" and table.header[ids] in ("ID number", "Email address")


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


def id_fault(student: str) -> str | None:
    if not student:
        return "the student's id is missing."
    if re.fullmatch(r"\d[.,]\d+E\+\d+", student):
        return f"a spreadsheet has rounded the id to {student}. Format the column as text."
    if not SAFE_ID.fullmatch(student) or WINDOWS_DEVICE.fullmatch(student):
        return (
            f"the id {student!r} is not a safe file name on every system. Use up to 120 letters "
            "and digits, with . _ - ' @ only between them."
        )
    return None

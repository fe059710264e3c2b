"""Read a class list, as a spreadsheet or a learning platform exports it."""

import re
from collections.abc import Iterable
from pathlib import Path

from course_lm.errors import CourseError, list_some
from course_lm.reading.reader import read_text_rows

MAX_STUDENTS = 20_000
NOT_STUDENTS = {"Points Possible", "Manual Posting", "Student, Test"}  # rows that Canvas adds
SAFE_ID = re.compile(r"#?[^\W_](?:[\w.@+ -]{0,58}\w)?")
WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(?:\..*)?", re.IGNORECASE)

Details = dict[str, str]
"""A student's other columns. ``name`` is always among them."""


def read_roster(path: Path, id_column: str, encoding: str | None = None) -> dict[str, Details]:
    """Return each student's details by id, in the roster's order."""
    rows, grid = read_text_rows(path, encoding)
    if len(rows) > MAX_STUDENTS:
        raise CourseError(f"{path} has {len(rows):,} rows; the limit is {MAX_STUDENTS:,}.")
    columns = list(next(iter(rows.values())))
    if (ids := find_column(columns, id_column)) is None:
        raise CourseError(
            f"{path} has no column {id_column!r}, only {list_some(columns, 12)}. "
            "Rename the column of ids, or name it with --id-column."
        )
    name_column = find_column(columns, "name", "full name", "student name", "student")
    name_parts = [
        find_column(columns, "first name", "given name"),
        find_column(columns, "last name", "surname", "family name"),
    ]
    students: dict[str, Details] = {}
    first_row: dict[str, int] = {}
    for row, details in rows.items():
        student = details.pop(ids)
        if not student and NOT_STUDENTS & set(details.values()):
            continue
        if fault := id_fault(student):
            raise grid.error(row, fault)
        if (earlier := first_row.setdefault(student.casefold(), row)) != row:
            raise grid.error(
                row,
                f"the id {student!r} repeats the one on line {grid.line(earlier)}, "
                "or differs from it only in case.",
            )
        name = " ".join(details.get(part or "", "") for part in name_parts).strip()
        students[student] = {"name": details.pop(name_column or "", name)} | details
    return students


def find_column(columns: Iterable[str], *spellings: str) -> str | None:
    by_letters = {re.sub(r"[\W_]", "", name.casefold()): name for name in columns}
    wanted = (re.sub(r"[\W_]", "", spelling.casefold()) for spelling in spellings)
    return next((by_letters[letters] for letters in wanted if letters in by_letters), None)


def id_fault(student: str) -> str | None:
    if not student:
        return "the student's id is missing."
    if re.fullmatch(r"\d[.,]\d+E\+\d+", student):
        return f"a spreadsheet has rounded the id to {student}. Format the column as text."
    if not SAFE_ID.fullmatch(student) or WINDOWS_DEVICE.fullmatch(student):
        return (
            f"the id {student!r} is not a safe file name on every system. Use up to 60 letters and "
            "digits, with . _ - @ only between them."
        )
    return None

"""Canvas's gradebook, and the files that it takes back. Written from its source, and not run.

A student is their login, which they know, or else Canvas's own number for them.
"""

import re
from dataclasses import dataclass

from course_lm.coursework.platforms.tables import Listed, Table
from course_lm.coursework.platforms.uploads import Platform, Sent, as_number, as_upload
from course_lm.coursework.spreadsheets import as_csv_cell
from course_lm.errors import CourseError, list_some

IDENTITY = ["Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"]
IDENTITY += ["Integration ID", "Root Account", "Section"]
ASSIGNMENT = re.compile(r"(.*) \((\d+)\)")
SUBMITTED = re.compile(r"(?:^|/)([^/\s]*?)(_LATE|_late)?_(\d+)_(?:\d+_[^/]|text\.html|link\.html)")
HOW_TO_ATTACH = """\
In Canvas: edit the assignment. With Insert > Document > Upload Document, put {file} in its
description, in place of any earlier one. Under Submission Type, choose Online > File Uploads."""
HOW_TO_RETURN = """\
In Canvas:
  1. Grades > Import. Give {upload}, check that it lists {count} change(s), and Save Changes.
  2. On the assignment's page: Re-Upload Submissions, which appears once you have downloaded them.
     Give {feedback}. Each file becomes a comment.
  3. If the column's grades are posted by hand, choose Post grades in its menu."""


@dataclass
class Gradebook(Platform):
    header: tuple[str, ...] = ()

    def upload(self, grades: list[tuple[Listed, str]]) -> bytes:
        """Canvas would offer any other column as a new assignment."""
        places = [place for place, name in enumerate(self.header) if name in IDENTITY]
        rows = [[self.header[place] for place in (*places, self.grade_place)]]
        rows += [[*(as_csv_cell(s.cells[p]) for p in places), grade] for s, grade in grades]
        return as_upload(rows)


def is_gradebook(table: Table) -> bool:
    return table.header[0] in ("Student", "LastName") and {"ID", "Section"} <= set(table.header)


def students_in(table: Table) -> list[Listed] | None:
    if not is_gradebook(table):
        return None
    students, kept = [], [place for place, name in enumerate(table.header) if name in IDENTITY]
    for row, line in zip(table.rows, table.lines, strict=True):
        details = table.details(row, kept)
        parts = [details.pop(name) for name in IDENTITY[:3] if name in details]
        name, number, login = ", ".join(parts), details["ID"], details.get("SIS Login ID", "")
        is_made_up = re.fullmatch("[0-9a-f]{32,}", login) and row is table.rows[-1]
        is_test_student = (is_made_up or name == "Student, Test") and not details.get("SIS User ID")
        if number and not is_test_student:  # "Points Possible" has no number
            students.append(Listed(login.lower() or number, name, details, line, row, number))
    return students


def read_gradebook(table: Table, column: str | None, title: str) -> Gradebook:
    """Find the assignment's column by ``column``: its header, its title or its number."""
    found = {i: m for i, name in enumerate(table.header) if (m := ASSIGNMENT.fullmatch(name))}
    wanted = (column or title).strip().casefold()
    places = [i for i, m in found.items() if wanted in (m[0].casefold(), m[1].casefold(), m[2])]
    if len(places) != 1:
        names = list_some([repr(table.header[i]) for i in places or found], 30) or "none"
        raise CourseError(
            f"{table.name} has {len(places) or 'no'} columns called {column or title!r}. "
            f"Name the assignment's with --column, from {names}."
        )
    possible = (row for row in table.rows[:3] if not row[table.header.index("ID")])
    maximum = next((row[places[0]] for row in possible if as_number(row[places[0]])), None)
    if maximum is None:
        raise CourseError(
            f"{table.name} gives no Points Possible for {table.header[places[0]]!r}. "
            "Give the assignment its points, and export the gradebook again."
        )
    return Gradebook(students_in(table) or [], places[0], maximum, header=tuple(table.header))


def sent_by(path: str) -> Sent | None:
    """Read a name such as ``doejane_LATE_48211_900002_hw.ipynb``."""
    found = SUBMITTED.search(path.partition("/")[2])  # past the name of the zip or folder
    return Sent(found[1], found[3], bool(found[2])) if found else None

"""Canvas's gradebook, and the files that it takes back. Written from its source, and not run.

A student is their login, which they know, or else Canvas's own number for them.
"""

import re
from pathlib import PurePosixPath

from course_lm.coursework.lms.platform import ONLY_FEEDBACK, Listed, Roster, Row, Sender, as_number
from course_lm.coursework.spreadsheets import as_csv_cell
from course_lm.coursework.store.facts import Account, Layout
from course_lm.coursework.store.key import Details
from course_lm.coursework.tables import Table
from course_lm.errors import CourseError, list_some

NAME = "Canvas"
EXCUSED = "EX"
IDENTITY = ["Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"]
IDENTITY += ["Integration ID", "Root Account", "Section"]
ASSIGNMENT = re.compile(r"(.*) \((\d+)\)")
SUBMITTED = re.compile(r"(?:^|/)([^/\s]*?)(_LATE|_late)?_(\d+)_(?:\d+_[^/]|text\.html|link\.html)")
ANONYMOUS = re.compile(r"(?:^|/)(LATE_)?anon_[A-Za-z0-9]{5}_\d+_[^/]")
MAY_DEDUCT = REPLACES_UNASKED = True
HOW_TO_EXCUSE = HOW_TO_RELEASE = ""
HOW_TO_RETURN_FEEDBACK = ONLY_FEEDBACK
HOW_TO_ATTACH = """\
In Canvas: edit the assignment. With Insert > Document > Upload Document, put {file} in its
description, in place of any earlier one. Under Submission Type, choose Online > File Uploads."""
HOW_TO_RETURN = """\
In Canvas:
  1. Grades > Import. Give {upload}, check that it lists {count} change(s), and Save Changes.
  2. On the assignment's page: Re-Upload Submissions, which appears once you have downloaded them.
     Give {feedback}. Each file becomes a comment.
  3. If the column's grades are posted by hand, choose Post grades in its menu."""


def students_in(table: Table) -> list[Listed] | None:
    if table.header[0] not in ("Student", "LastName") or not {"ID", "Section"} <= {*table.header}:
        return None
    students = []
    for row, line in zip(table.rows, table.lines, strict=True):
        details = table.details(row, identity_places(table))
        parts = [details.pop(name) for name in IDENTITY[:3] if name in details]
        name, number, login = ", ".join(parts), details["ID"], details.get("SIS Login ID", "")
        is_made_up = re.fullmatch("[0-9a-f]{32,}", login) and row is table.rows[-1]
        is_test_student = (is_made_up or name == "Student, Test") and not details.get("SIS User ID")
        if number and not is_test_student:  # "Points Possible" has no number
            students.append(Listed(login.lower() or number, name, details, line, row))
    return students


def identity_places(table: Table) -> list[int]:
    return [place for place, name in enumerate(table.header) if name in IDENTITY]


def roster_in(table: Table, ids: int | None) -> Roster | None:
    if (students := students_in(table)) is None:
        return None
    return Roster(
        students, "SIS Login ID" if "SIS Login ID" in table.header else "ID", HOW_TO_ATTACH
    )


def grades_in(table: Table, column: str) -> list[Row] | None:
    if (students := students_in(table)) is None:
        return None
    # An upload has no other column, which Canvas would offer as a new assignment.
    place, identity = assignment_place(table, column), identity_places(table)
    if all(student.cells[place] == "N/A" for student in students):
        raise CourseError(
            f"{table.name} has N/A for everyone under {table.header[place]!r}, as Canvas hides "
            "grades that are anonymous. Grade without --platform, or first post the grades in "
            "Canvas, which ends the anonymity, and export the gradebook again."
        )
    header = tuple(table.header[each] for each in (*identity, place))
    layout, rows = Layout(NAME, header, len(identity), points_possible(table, place)), []
    for student in students:
        account = Account(
            layout=layout,
            number=f"{NAME}:{student.details['ID']}",
            name=student.name,
            cells=(*(as_csv_cell(student.cells[each]) for each in identity), student.cells[place]),
            is_excused=student.cells[place].upper() in (EXCUSED, "N/A"),
        )
        aliases = [account.number, student.id, student.details.get("SIS User ID", "")]
        rows.append(Row(student, account, aliases))
    return rows


def assignment_place(table: Table, column: str) -> int:
    """Find the assignment's column by its header, its title or its number."""
    found = {i: m for i, name in enumerate(table.header) if (m := ASSIGNMENT.fullmatch(name))}
    wanted = column.strip().casefold()
    places = [i for i, m in found.items() if wanted in (m[0].casefold(), m[1].casefold(), m[2])]
    if len(places) != 1:
        names = list_some([repr(table.header[i]) for i in places or found], 30) or "none"
        raise CourseError(
            f"{table.name} has {len(places) or 'no'} columns called {column!r}. "
            f"Name the assignment's with --column, from {names}."
        )
    return places[0]


def points_possible(table: Table, place: int) -> str:
    for row in table.rows[:3]:
        if not row[table.header.index("ID")] and as_number(row[place]):
            return row[place]
    raise CourseError(
        f"{table.name} gives no Points Possible for {table.header[place]!r}. "
        "Give the assignment its points, and export the gradebook again."
    )


def aliases_in(id_column: str, student: str, details: Details) -> list[str]:
    if "Section" not in details:  # so the roster was not Canvas's
        return []
    number = student if id_column == "ID" else details.get("ID")
    return [f"{NAME}:{number}", details.get("SIS Login ID", "")]


def sender_of(path: str) -> Sender | None:
    """Read a name such as ``doejane_LATE_48211_900002_hw.ipynb``."""
    inside = path.partition("/")[2]  # past the zip's own name
    if found := ANONYMOUS.search(inside):
        return Sender("anon", "", bool(found[1]), is_sure=True)
    if not (found := SUBMITTED.search(inside)):
        return None
    return Sender(found[1], f"{NAME}:{found[3]}", bool(found[2]), is_sure=found[2] == "_LATE")


def names_a_group(sender: Sender, name: str) -> bool:
    """A group's file has one member's number, after the group's name in place of theirs."""
    given, own = (sorted(re.findall("[a-z]", each.lower())) for each in (sender.name, name))
    return sender.number.startswith(f"{NAME}:") and bool(own) and given != own


def feedback_name(account: Account, paths: list[str]) -> str | None:
    """Canvas attaches feedback to an upload of the student's, and gives it that file's name."""
    for name in (PurePosixPath(path).name for path in paths):
        sender = sender_of(f"/{name}")
        if sender and sender.number == account.number and name.lower().endswith(".ipynb"):
            return name
    return None

"""Moodle's class lists and grading worksheet, in any language, and the files that it takes back.

A student is their email address, the one field that all three exports have. The participant
number differs between assignments, and serves only to name files.
"""

import re
from dataclasses import dataclass

from course_lm.coursework.platforms.tables import Listed, Table
from course_lm.coursework.platforms.uploads import Platform, Sent, as_upload
from course_lm.coursework.spreadsheets import as_csv_cell
from course_lm.errors import CourseError

PARTICIPANT = re.compile(r"(\D{2,})(\d+)")
NO = {"No", "Nein", "Non", "Não", "Nee", "Nej", "Nei", "Nie", "Ne", "Ei", "Нет", "否", "いいえ"}
TIME = re.compile(r"\d ?[:.h] ?\d\d")
SUBMITTED = re.compile(r"(?:^|/)([^/]*?)_(\d+)_assignsubmission_")
HOW_TO_HAND_OUT = """\
In Moodle:
  1. In the assignment's Settings, under Feedback types, tick "Feedback files" and "Offline grading
     worksheet". Both are off by default.
  2. On its Submissions page: Actions > Upload multiple feedback files in a zip. Give {zip}.
  3. Confirm. Students find their notebook under "Feedback files", unless the grade is hidden.
     If Moodle finds no changes the first time, the worksheet is another assignment's.
Download the worksheet afresh when you grade."""
HOW_TO_ATTACH = """\
In Moodle: in the assignment's Settings, put {file} under "Additional files", in place of any
earlier one."""
HOW_TO_RETURN = """\
In Moodle, with "Offline grading worksheet" and "Feedback files" ticked in the assignment's Settings
(both are off by default), on its Submissions page:
  1. Actions > Upload grading worksheet. Give {upload}, as UTF-8 with commas.
  2. Tick "Allow updating records that have been modified more recently in Moodle than in the
     spreadsheet". Without it, Moodle skips stale rows without a word.
  3. Check that Moodle lists {count} change(s), and confirm.
  4. Actions > Upload multiple feedback files in a zip. Give {feedback}, and confirm."""


@dataclass
class Worksheet(Platform):
    header: tuple[str, ...] = ()
    changed_place: int = -1
    """Of "Last modified (grade)", without which Moodle refuses an upload."""

    def upload(self, grades: list[tuple[Listed, str]]) -> bytes:
        """There is no column of comments, since an empty cell there would erase one."""
        rows = [[self.header[place] for place in (0, self.grade_place, self.changed_place)]]
        for student, grade in grades:
            changed = student.cells[self.changed_place]
            rows.append([student.cells[0], grade, "-" if changed == "-" else as_csv_cell(changed)])
        return as_upload(rows)


def is_worksheet(table: Table) -> bool:
    """Each row starts like "Participant 3", and a later header like "Last modified (grade)"."""
    starts = [PARTICIPANT.fullmatch(cell) for cell in table.column(0)]
    is_numbered = all(starts) and len({start[1] for start in starts if start}) == 1
    return is_numbered and len(table.header) > 4 and bool(date_places(table))


def date_places(table: Table) -> list[int]:
    """Find the "Last modified (...)" columns: a submission's, if there is one, then a grade's."""
    places = [
        place
        for place, name in enumerate(table.header)
        if re.search(r"\S ?[(（].+[)）]$", name)
        and all(cell == "-" or TIME.search(cell) for cell in table.column(place))
    ]
    return places[:2]


def is_anonymous(worksheet: Table) -> bool:
    """The status, which ends in a dash, then stands in the place of the name."""
    return worksheet.header[1] == "Status" or all(c.endswith("-") for c in worksheet.column(1))


def anonymous_id(number: str) -> str:
    return f"participant-{number}"


def is_grade_export(table: Table) -> bool:
    return all(cell.isdecimal() for cell in table.column(-1))  # the time of the download


def students_in(table: Table) -> list[Listed] | None:
    """Read a worksheet, a list of participants or a grade export, or return None."""
    email, rows = table.email_place, list(zip(table.rows, table.lines, strict=True))
    if is_worksheet(table):
        students, has_names = [], not is_anonymous(table)
        for row, line in rows:
            number = re.findall(r"\d+", row[0])[-1]
            student = row[email].lower() if email else anonymous_id(number)
            name, details = row[1] * has_names, table.details(row, range(2, (email or 0) + 1))
            students.append(Listed(student, name, details, line, row, number))
        return students
    # The other two begin with a first name and a last name, under headers in any language.
    begins_otherwise = table.name_place is not None or any(map(str.isdecimal, table.column(0)))
    if email is None or email < 2 or begins_otherwise:
        return None
    kept = range(2, email + 1 if is_grade_export(table) else len(table.header))
    return [
        Listed(row[email].lower(), " ".join(row[:2]), table.details(row, kept), line, row)
        for row, line in rows
    ]


def read_worksheet(table: Table) -> Worksheet:
    dates = date_places(table)
    maxima = [
        place
        for place in range(max(2, (table.email_place or 0) + 2), dates[0])
        if len(set(table.column(place))) == 1 and re.fullmatch(r"\d[\d.,]*", table.rows[0][place])
    ]
    if not maxima:
        raise CourseError(
            f"{table.name} has no maximum grade. In the assignment's Settings, set the grade's "
            "type to Point, and download the worksheet again."
        )
    sheet = Worksheet(students_in(table) or [], maxima[-1] - 1, table.rows[0][maxima[-1]])
    sheet.header, sheet.changed_place = tuple(table.header), dates[-1]
    for student in sheet.students:
        if any(map(shows_lateness, student.cells[2 : sheet.grade_place])):
            sheet.late.add(student.number)
        if len(dates) == 2 and student.cells[dates[0]] != "-":
            sheet.submitted.add(student.number)
        if student.cells[dates[0] - 1] in NO:  # under "Grade can be changed"
            sheet.locked.add(student.number)
    return sheet


def shows_lateness(status: str) -> bool:
    """A remark such as "2 hours late" does. "Overdue by: 2 hours" and "3 May 2027" do not."""
    remarks = status.split(" - ")[1:] if status.endswith("-") else []
    return any(re.search(r"\d", part) and not re.search(r"[:：]|\d{4}", part) for part in remarks)


def sent_by(path: str) -> Sent | None:
    found = SUBMITTED.search(path)
    return Sent(found[1], found[2]) if found else None


def name_in_zip(student: Listed, file: str) -> str:
    """Moodle goes by the number, and skips a name with an underscore or a leading dot."""
    name = " ".join(re.findall(r"[^\W_]+", student.name))[:60] or "Participant"
    return f"{name}_{student.number}_assignsubmission_file_{file}"

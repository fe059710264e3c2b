"""One notebook for the whole class, in which a student types their id and gets their own data."""

from pathlib import Path

from course_lm.coursework.assignment import Assignment
from course_lm.coursework.handout import homework_cells, questions_handed_out
from course_lm.coursework.key import Key, class_token
from course_lm.errors import CourseError
from course_lm.teaching.lockers import lock
from course_lm.teaching.notebooks import as_text, code_cell, notebook

NAME = "class.ipynb"
MAX_BYTES = 20_000_000
ASK = '# Type your {} between the quotes. Run this cell, and then the next.\nstudent_id = ""'


def class_notebook(assignment: Assignment, key: Key, folder: Path) -> str:
    token, lockers = class_token(key), []
    for student, entry in key["students"].items():
        if (questions := questions_handed_out(folder, student, entry)) is None:
            raise CourseError(
                f"The notebook of {student} in {folder} is damaged. Delete it, and run again."
            )
        initials = "".join(f"{word[0]}." for word in entry["details"]["name"].split())
        lockers.append(lock(token, student, (initials, entry["variant"], questions)))
    listed = "".join(f"    {locker!r},\n" for locker in sorted(lockers))
    if len(listed) > MAX_BYTES:
        raise CourseError(
            f"One notebook for these {len(lockers):,} students would pass the limit of "
            f"{MAX_BYTES // 10**6} MB. Assign each section on its own."
        )
    # After a restart the id is not defined, and a NameError would print every locker.
    call = f"Homework.for_student(globals().get('student_id', ''), {token!r}, [\n{listed}])"
    title, *rest = homework_cells(assignment, "", call)
    return as_text(notebook([title, code_cell("your-id", ASK.format(what_ids_are(key))), *rest]))


def what_ids_are(key: Key) -> str:
    are_addresses = ["@" in student for student in key["students"]]
    if all(are_addresses):
        return "email address"
    if key["id_column"] == "SIS Login ID":
        return "login"
    return "student id" + " (or email address, if there is no id)" * any(are_addresses)

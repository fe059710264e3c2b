"""Hand out an assignment: a notebook for each student on the roster, and one key."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from course_lm.coursework import class_notebook
from course_lm.coursework.assignment import Assignment
from course_lm.coursework.folders import claimed
from course_lm.coursework.handout import notebook_file, tables_handed_out
from course_lm.coursework.key import Key, new_key, read_key, write_key
from course_lm.coursework.platforms import moodle
from course_lm.coursework.platforms.uploads import as_zip
from course_lm.coursework.reruns import (
    has_same_answers,
    require_same_assignment,
    require_same_students,
)
from course_lm.coursework.roster import Details, Roster
from course_lm.coursework.workers import Order, make_handouts
from course_lm.errors import CourseError
from course_lm.files import contents_of, write_whole

HANDOUT = "handout.zip"


@dataclass
class Assigned:
    key: Key
    added: list[str] = field(default_factory=list)
    renamed: dict[str, str] = field(default_factory=dict)
    """The former name of each student whose name was corrected."""


def assign(assignment: Assignment, roster: Roster, out: Path, one_notebook: bool) -> Assigned:
    """Write what is not there yet, and correct names. No student's data ever change."""
    students = roster.students
    with claimed(out, "key.json"):
        key = key_to_extend(assignment, students, out, roster.id_column)
        known, done = key["students"], Assigned(key)
        orders: list[Order] = []
        for student, details in students.items():
            if student not in known:
                done.added.append(student)
                orders.append((student, details, None))
                continue
            entry = known[student]
            if details["name"] not in ("", entry["details"]["name"]):
                done.renamed[student] = entry["details"]["name"]
                entry["details"]["name"] = details["name"]
            if student in done.renamed or not notebook_file(out, student).exists():
                orders.append((student, entry["details"], tables_handed_out(out, student, entry)))

        for student, text, entry in make_handouts(assignment, key["secret"], orders):
            if student in known and not has_same_answers(known[student], entry):
                raise CourseError(
                    f"The notebook of {student} would now come out with other answers. "
                    "Restore it from a backup, or leave that student out of this roster."
                )
            write_whole(notebook_file(out, student), text)
            known[student] = entry
        if orders:
            write_key(out, key)
        if one_notebook or (out / class_notebook.NAME).exists():
            write_whole(
                out / class_notebook.NAME, class_notebook.class_notebook(assignment, key, out)
            )
        if roster.is_worksheet:
            write_whole(out / HANDOUT, handout_zip(assignment, roster, out))
        return done


def handout_zip(assignment: Assignment, roster: Roster, out: Path) -> bytes:
    name = "-".join(re.findall(r"[^\W_]+", assignment.title.lower()))[:50] or "homework"
    files = {moodle.name_in_zip(each, f"{name}.ipynb"): each.id for each in roster.listed}
    return as_zip({name: notebook_file(out, id_).read_bytes() for name, id_ in files.items()})


def key_to_extend(
    assignment: Assignment, students: dict[str, Details], out: Path, id_column: str
) -> Key:
    key = new_key(assignment, id_column)
    if (out / "key.json").exists():
        if (stored := read_key(out))["students"]:
            require_same_assignment(stored, assignment, out)
            require_same_students(stored, students, id_column)
            return stored
        key["secret"] = stored["secret"]  # a first run was interrupted; its notebooks follow this
    elif contents_of(out):
        raise CourseError(f"{out} holds files, but no key.json. Put it back, or use a new folder.")
    write_key(out, key)
    return key

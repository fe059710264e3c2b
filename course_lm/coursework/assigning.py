"""Hand out an assignment: a notebook for each student on the roster, and one key."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from course_lm.coursework.assign import class_notebook
from course_lm.coursework.assignment import Assignment
from course_lm.coursework.folders import claimed
from course_lm.coursework.handout import notebook_file, questions_handed_out, tables_handed_out
from course_lm.coursework.key import Key, class_token, new_key, read_key, write_key
from course_lm.coursework.platforms import canvas, moodle
from course_lm.coursework.platforms.uploads import as_zip
from course_lm.coursework.reruns import (
    has_same_answers,
    require_same_assignment,
    require_same_students,
)
from course_lm.coursework.roster import Roster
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
    if one_notebook and roster.has_passing_ids:
        raise CourseError(
            "Students do not know Moodle's participant numbers, so they could not type their id. "
            f"Leave out --one-notebook, and upload {HANDOUT}."
        )
    with claimed(out, "key.json"):
        key = key_to_extend(assignment, roster, out)
        known, done = key["students"], Assigned(key)
        orders: list[Order] = []
        for student, details in roster.students.items():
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
            write_whole(out / class_notebook.NAME, shared_notebook(assignment, key, out))
        if roster.source == "worksheet":
            write_whole(out / HANDOUT, handout_zip(assignment, roster, out))
        return done


def next_steps(roster: Roster, key: Key, out: Path) -> Iterator[str]:
    if (shared := out / class_notebook.NAME).exists():
        steps = {"canvas": canvas.HOW_TO_ATTACH, "plain": "Give {file} to the whole class."}
        yield steps.get(roster.source, moodle.HOW_TO_ATTACH).format(file=shared)
        yield f"Students type their {what_ids_are(key)}."
    elif roster.source == "worksheet":
        yield moodle.HOW_TO_HAND_OUT.format(zip=out / HANDOUT)
    else:
        yield f"Hand out the files in {out / 'students'}, or use --one-notebook."
    if roster.source == "participants":
        yield (
            "Note: Moodle's list of participants does not show who is a teacher, so everyone in it "
            f"is enrolled. The grading worksheet has students only, and also gives {HANDOUT}."
        )
    if roster.has_passing_ids:
        yield (
            "Note: these ids are Moodle's participant numbers, and hold for this assignment only. "
            "For the term's totals, grade with a worksheet that shows the email addresses."
        )


def handout_zip(assignment: Assignment, roster: Roster, out: Path) -> bytes:
    name = "-".join(re.findall(r"[^\W_]+", assignment.title.lower()))[:50] or "homework"
    files = {moodle.name_in_zip(each, f"{name}.ipynb"): each.id for each in roster.listed}
    return as_zip({name: notebook_file(out, id_).read_bytes() for name, id_ in files.items()})


def key_to_extend(assignment: Assignment, roster: Roster, out: Path) -> Key:
    key = new_key(assignment, roster.id_column)
    if (out / "key.json").exists():
        if (stored := read_key(out))["students"]:
            require_same_assignment(stored, assignment, out)
            require_same_students(stored, roster)
            return stored
        key["secret"] = stored["secret"]  # a first run was interrupted; its notebooks follow this
    elif contents_of(out):
        raise CourseError(f"{out} holds files, but no key.json. Put it back, or use a new folder.")
    write_key(out, key)
    return key


def shared_notebook(assignment: Assignment, key: Key, folder: Path) -> str:
    members = []
    for student, entry in key["students"].items():
        if (questions := questions_handed_out(folder, student, entry)) is None:
            raise CourseError(
                f"The notebook of {student} in {folder} is damaged. Delete it, and run again."
            )
        name = entry["details"]["name"]
        members.append(class_notebook.Member(student, name, entry["variant"], questions))
    return class_notebook.class_notebook(assignment, class_token(key), members, what_ids_are(key))


def what_ids_are(key: Key) -> str:
    are_addresses = ["@" in student for student in key["students"]]
    if all(are_addresses):
        return "email address"
    if key["id_column"] == "SIS Login ID":
        return "login"
    return "student id" + " (or email address, if there is no id)" * any(are_addresses)

"""Read and write ``key.json``, and refuse one that is damaged or that has a rival."""

import json
from pathlib import Path

import msgspec

from course_lm.coursework.store import migrations
from course_lm.coursework.store.folders import copies_of, damage_in, id_fault
from course_lm.coursework.store.key import Entry, Key, Question
from course_lm.errors import CourseError
from course_lm.files import PRIVATE, write_whole
from course_lm.teaching.exercises.check_table import Form, Row

FORMAT = 3
NAME = "key.json"
EARLIER = "earlier-keys"


def key_file(folder: Path) -> Path:
    if not (path := folder / NAME).is_file():
        raise CourseError(f"There is no {path}. Give the folder that course-lm assign wrote.")
    return path


def read_key(folder: Path) -> Key:
    require_no_rival(key_file(folder))
    return key_in(folder / NAME)


def write_key(folder: Path, key: Key) -> None:
    write_whole(folder / NAME, json.dumps({"format": FORMAT, **msgspec.to_builtins(key)}), PRIVATE)


def require_no_rival(path: Path) -> None:
    """Two keys cannot be joined: only the instructor knows which amendment is meant."""
    for copy in copies_of(path):
        known = (path, *path.parent.glob(f"{EARLIER}/*.json"))
        if not any(copy.read_bytes() == each.read_bytes() for each in known):
            raise CourseError(
                f"{copy} differs from {path}, and may hold an amendment or a student that the "
                f"other lacks. Keep the one that you mean as {NAME}, and move the other into "
                f"{path.parent / EARLIER}. Then run amend and assign again, to restore the rest."
            )


def first_key(folder: Path, key: Key) -> Key:
    """Return the key as it stood before the amendments that it counts."""
    if not key.amendments:
        return key
    earlier = sorted(folder.glob(f"{EARLIER}/key-*.json"), key=lambda p: (len(p.name), p.name))
    return next((old for old in map(key_in, reversed(earlier)) if not old.amendments), key)


def key_in(path: Path) -> Key:
    with damage_in(path):
        stored = migrations.current_key(migrations.stored_in(path, FORMAT))
        key, entries = msgspec.convert(stored | {"students": {}}, Key), stored["students"].items()
    for student, entry in entries:
        with damage_in(path, f" at the student {student}"):
            key.students[student] = msgspec.convert(entry, Entry)
            require_sound(student, key.students[student], [] if key.versions else key.questions)
    for code, version in key.versions.items():
        with damage_in(path, f" at the version {code}"):
            require_sound(code, version, key.questions)
    return key


def require_sound(student: str, entry: Entry, questions: list[Question]) -> None:
    """Check what the types cannot: that each question has a right answer of its own form."""
    if fault := id_fault(student):
        raise ValueError(fault)
    if "name" not in entry.details:
        raise ValueError("no name")
    for question in questions:
        rows = entry.checks[question.id]
        if question.is_written:
            is_sound = question.id in entry.figures
        else:
            is_sound = rows[0]["verdict"] == "right" and all(fits(r, question.form) for r in rows)
        if not is_sound:
            raise ValueError(f"no sound answer to {question.id}")


def fits(row: Row, form: Form) -> bool:
    if form["kind"] == "choice":
        return row["value"] in form["labels"]
    is_whole = len(row["value"]) == len(row["tolerance"]) == len(form["labels"])
    return is_whole and all(isinstance(n, float) and n == n for n in row["value"])

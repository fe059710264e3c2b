"""The key: everything that grading needs, so that it depends on no random stream or release."""

import hmac
import json
import secrets
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from course_lm.coursework.assignment import Assignment
from course_lm.coursework.lessons import Lesson, lesson_for
from course_lm.coursework.roster import Details, id_fault
from course_lm.errors import CourseError
from course_lm.files import PRIVATE, write_whole
from course_lm.teaching.exercises.check_table import Form, Row

FORMAT = 2


class Question(TypedDict):
    id: str
    title: str
    prompt: str
    points: float
    first_points: float
    """Its points when it was handed out. A marking sheet in CSV is out of these."""
    partial: bool
    form: Form
    hint: str
    rubric: list[str]
    lesson: NotRequired[Lesson | None]


class Entry(TypedDict):
    variant: str
    details: Details
    checks: dict[str, list[Row]]
    figures: dict[str, str]
    data: NotRequired[dict[str, list[Any]]]
    """Each question's columns, as pairs of name and values. Format 1 left them in the notebook."""
    notebook_sha256: str


class Key(TypedDict):
    format: int
    secret: str
    title: str
    instructions: str
    id_column: str
    """The roster's column of ids. Empty if the key began in format 1."""
    questions: list[Question]
    students: dict[str, Entry]


def new_key(assignment: Assignment, id_column: str) -> Key:
    return {
        "format": FORMAT,
        "secret": secrets.token_hex(32),
        "title": assignment.title,
        "instructions": assignment.instructions,
        "id_column": id_column,
        "questions": questions_of(assignment),
        "students": {},
    }


def questions_of(assignment: Assignment) -> list[Question]:
    return [
        {
            "id": task.exercise.id,
            "title": task.exercise.title,
            "prompt": task.exercise.prompt,
            "points": task.points,
            "first_points": task.points,
            "partial": task.partial,
            "form": task.exercise.form,
            "hint": task.exercise.hint,
            "rubric": list(getattr(task.exercise, "rubric", ())),
            "lesson": lesson_for(assignment.course, task.listing),
        }
        for task in assignment.tasks
    ]


def is_written(question: Question) -> bool:
    return question["form"]["kind"] == "written"


def out_of(key: Key) -> float:
    return round(sum(question["points"] for question in key["questions"]), 6)


def derive(secret: str, *words: str) -> bytes:
    """Return bytes that follow from the secret and the words, and that reveal neither."""
    return hmac.digest(secret.encode(), json.dumps(words).encode(), "sha256")


def class_token(key: Key) -> str:
    """Return what marks the one notebook of a whole class as this assignment's."""
    return "class-" + derive(key["secret"], "class").hex()[:24]


def key_file(folder: Path) -> Path:
    if not (path := folder / "key.json").is_file():
        raise CourseError(f"There is no {path}. Give the folder that course-lm assign wrote.")
    return path


def read_key(folder: Path) -> Key:
    path, part = key_file(folder), ""
    try:
        key = json.loads(path.read_bytes())
        if key["format"] > FORMAT:
            raise CourseError(f"{path} is from a newer release (format {key['format']}). Upgrade.")
        if key["format"] == 1:
            key = from_format_1(key)
        require(key, format=int, secret=str, title=str, instructions=str, id_column=str)
        for number, question in enumerate(key["questions"], start=1):
            part = f" at question {number}"
            require_question(question)
        for student, entry in key["students"].items():
            part = f" at the student {student}"
            require_entry(student, entry, key["questions"])
    except CourseError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise CourseError(f"{path} is damaged{part} ({error}). Restore it from a backup.") from None
    return key


def from_format_1(key: dict[str, Any]) -> dict[str, Any]:
    questions = [q | {"partial": False, "first_points": q["points"]} for q in key["questions"]]
    return key | {"format": FORMAT, "id_column": "", "questions": questions}


def require(part: dict[str, Any], **types: Any) -> None:
    for name, kind in types.items():
        if not isinstance(part.get(name), kind):
            raise ValueError(f"no sound {name}")


def require_question(question: Any) -> None:
    require(question, id=str, title=str, prompt=str, hint=str, rubric=list, partial=bool)
    require(question, points=int | float, first_points=int | float)
    require(question["form"], kind=str, labels=list)


def require_entry(student: str, entry: Any, questions: list[Question]) -> None:
    if fault := id_fault(student):
        raise ValueError(fault)
    require(entry, variant=str, details=dict, checks=dict, figures=dict, notebook_sha256=str)
    require(entry["details"], **dict.fromkeys(["name", *entry["details"]], str))
    for question in questions:
        if is_written(question):
            require(entry["figures"], **{question["id"]: str})
            continue
        rows = entry["checks"][question["id"]]
        if rows[0]["verdict"] != "right" or not all(fits(row, question["form"]) for row in rows):
            raise ValueError(f"no sound answer to {question['id']}")


def fits(row: Row, form: Form) -> bool:
    require(dict(row), verdict=str, message=str)
    if form["kind"] == "choice":
        return row["value"] in form["labels"]
    numbers = [*row["value"], *row["tolerance"]]
    is_whole = len(row["value"]) == len(row["tolerance"]) == len(form["labels"])
    return is_whole and all(type(n) in (int, float) and n == n for n in numbers)


def write_key(folder: Path, key: Key) -> None:
    write_whole(folder / "key.json", json.dumps(key), mode=PRIVATE)

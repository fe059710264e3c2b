"""The key: everything that grading needs, so that it depends on no random stream or release."""

import hmac
import json
import secrets
from pathlib import Path
from typing import TypedDict

from course_lm.errors import CourseError
from course_lm.teaching.check_table import Form, Row
from course_lm.teaching.coursework.assignment import Assignment
from course_lm.teaching.coursework.files import write_whole
from course_lm.teaching.coursework.roster import Details

FORMAT = 1


class Question(TypedDict):
    id: str
    title: str
    prompt: str
    points: float
    form: Form
    hint: str
    rubric: list[str]


class Entry(TypedDict):
    variant: str
    details: Details
    checks: dict[str, list[Row]]
    figures: dict[str, str]
    notebook_sha256: str


class Key(TypedDict):
    format: int
    secret: str
    title: str
    instructions: str
    questions: list[Question]
    students: dict[str, Entry]


def new_key(assignment: Assignment) -> Key:
    questions: list[Question] = [
        {
            "id": exercise.id,
            "title": exercise.title,
            "prompt": exercise.prompt,
            "points": points,
            "form": exercise.form,
            "hint": exercise.hint,
            "rubric": list(getattr(exercise, "rubric", ())),
        }
        for exercise, points in assignment.questions
    ]
    return {
        "format": FORMAT,
        "secret": secrets.token_hex(32),
        "title": assignment.title,
        "instructions": assignment.instructions,
        "questions": questions,
        "students": {},
    }


def derive(secret: str, *words: str) -> bytes:
    """Return bytes that follow from the secret and the words, and that reveal neither."""
    return hmac.digest(secret.encode(), json.dumps(words).encode(), "sha256")


def read_key(folder: Path) -> Key:
    path = folder / "key.json"
    if not path.is_file():
        raise CourseError(f"There is no {path}. Give the folder that course-lm assign wrote.")
    try:
        key = json.loads(path.read_bytes())
        if key["format"] > FORMAT:
            raise CourseError(f"{path} is from a newer release (format {key['format']}). Upgrade.")
        if absent := Key.__required_keys__ - key.keys():
            raise KeyError(min(absent))
    except (json.JSONDecodeError, UnicodeError, KeyError, TypeError) as error:
        raise CourseError(f"{path} is damaged ({error}). Restore it from a backup.") from None
    return key


def write_key(folder: Path, key: Key) -> None:
    write_whole(folder / "key.json", json.dumps(key), mode=0o600)

"""Read an assignment's TOML file."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from course_lm.data.source import as_utf8
from course_lm.errors import CourseError, require_choice, suggest
from course_lm.teaching.catalogue import bank_exercises, private_exercises
from course_lm.teaching.kinds import Exercise

READY = Path(__file__).with_name("ready")


@dataclass(frozen=True)
class Assignment:
    title: str
    instructions: str
    questions: list[tuple[Exercise, float]]
    """Each exercise, with its points."""


def write_example(path: Path, name: str) -> None:
    require_choice("--ready", name, sorted(file.stem for file in READY.glob("*.toml")))
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.exists():
        raise CourseError(f"{path} already exists. Choose another name.")
    path.write_bytes((READY / f"{name}.toml").read_bytes())


def read_assignment(path: Path) -> Assignment:
    text = as_utf8(path.name, path.read_bytes(), encoding=None).decode()
    try:
        settings = tomllib.loads("\n".join(text.splitlines()))
    except tomllib.TOMLDecodeError as error:
        raise CourseError(f"{path} is not valid TOML: {error}.") from None
    require_types(path, settings, title=str, instructions=str, private=str, question=list)
    if not settings.get("title") or not settings.get("question"):
        raise CourseError(f"{path} needs a title and at least one [[question]].")
    known = bank_exercises()
    if "private" in settings:
        known |= private_exercises(path.parent / settings["private"])

    questions: dict[str, tuple[Exercise, float]] = {}
    for number, question in enumerate(settings["question"], start=1):
        where = f"{path}, question {number}"
        if not isinstance(question, dict) or not question:
            raise CourseError(f'{where}: write [[question]], and under it exercise = "its-id".')
        require_types(where, question, exercise=str, points=int | float)
        name, points = question.get("exercise"), question.get("points", 1)
        if name not in known:
            raise CourseError(f"{where}: there is no exercise {name!r}. {suggest(name, known)}")
        if name in questions:
            raise CourseError(f"{where}: the exercise {name!r} is already in this assignment.")
        if isinstance(points, bool) or not 0 < points <= 1000:
            raise CourseError(f"{where}: points must be above 0 and at most 1000, not {points}.")
        questions[name] = (known[name], points)
    instructions = settings.get("instructions", "").strip()
    return Assignment(settings["title"].strip(), instructions, list(questions.values()))


def require_types(where: object, settings: dict[str, Any], **types: Any) -> None:
    wanted = {str: "text in quotes", list: "written as [[question]] blocks"}
    for name, value in settings.items():
        if name not in types:
            raise CourseError(f"{where}: there is no setting {name!r}. {suggest(name, types)}")
        if not isinstance(value, types[name]):
            raise CourseError(f"{where}: {name} must be {wanted.get(types[name], 'a number')}.")

"""Find exercises: in the course's bank, and in an instructor's own file."""

import importlib
import importlib.util
import pkgutil
import re
import sys
from functools import cache
from pathlib import Path
from types import ModuleType

from course_lm.errors import CourseError
from course_lm.teaching import bank
from course_lm.teaching.kinds import SKILLS, Choice, Exercise, Number, Numbers, Written
from course_lm.teaching.variants import Simulated


def chapters() -> list[str]:
    """Return the names of the chapters that have exercises, such as ``04-prediction``."""
    return sorted(info.name[1:].replace("_", "-") for info in pkgutil.iter_modules(bank.__path__))


@cache
def chapter_exercises(chapter: str) -> list[Exercise]:
    if chapter not in chapters():
        return []
    return exercises_in(importlib.import_module(f"{bank.__name__}.c{chapter.replace('-', '_')}"))


def bank_exercises() -> dict[str, Exercise]:
    return {each.id: each for chapter in chapters() for each in chapter_exercises(chapter)}


def private_exercises(path: Path) -> dict[str, Exercise]:
    """Run an instructor's Python file, and return the exercises that it defines."""
    spec = importlib.util.spec_from_file_location("course_lm_private_exercises", path)
    if not path.is_file() or spec is None or spec.loader is None:
        raise CourseError(f"There is no Python file of private exercises at {path}.")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception as error:
        raise CourseError(f"{path} could not be run: {type(error).__name__}: {error}") from error
    found = exercises_in(module)
    ids = [*bank_exercises(), *(each.id for each in found)]
    if taken := [each.id for each in found if ids.count(each.id) > 1]:
        raise CourseError(f"In {path}, the exercise id {taken[0]!r} is already taken.")
    return {each.id: each for each in found}


def exercises_in(module: ModuleType) -> list[Exercise]:
    return [
        checked(thing())
        for thing in vars(module).values()
        if isinstance(thing, type)
        and issubclass(thing, Exercise)
        and thing.__module__ == module.__name__
    ]


def checked(exercise: Exercise) -> Exercise:
    name, needed = type(exercise).__name__, ["id", "title", "hint", "explanation", "__doc__"]
    needed += ["options", "why_not"] if isinstance(exercise, Choice) else []
    needed += ["rubric"] if isinstance(exercise, Written) else []
    if absent := [field for field in needed if not getattr(exercise, field, None)]:
        listed = ", ".join(absent).replace("__doc__", "a docstring, which is the prompt")
        raise CourseError(f"The exercise {name} needs: {listed}.")
    if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,49}", exercise.id):
        raise CourseError(f"The id of {name} must be up to 50 small letters, digits and hyphens.")
    if fault := setting_fault(exercise):
        raise CourseError(f"In the exercise {name}, {fault}.")
    return exercise


def setting_fault(exercise: Exercise) -> str | None:
    if exercise.data is not None and not isinstance(exercise.data, Simulated):
        return "data must be Simulated(function), Sampled(...) or Remeasured(...)"
    if exercise.skill not in SKILLS:
        return f"skill must be one of: {', '.join(SKILLS)}"
    if isinstance(exercise, Written) and isinstance(exercise.rubric, str):
        return "rubric must be a list of points"
    if isinstance(exercise, Numbers) and exercise.labels == Number.labels:
        return "labels must name each of the numbers"
    if isinstance(exercise, Choice):
        letters, correct = exercise.options.keys(), getattr(exercise, "correct", None)
        if not all(re.fullmatch("[a-z]", str(letter)) for letter in letters):
            return "each option needs one small letter"
        if type(exercise).solve is Choice.solve and correct not in letters:
            return "correct must be the letter of one of the options"
        if correct and (absent := letters - exercise.why_not.keys() - {correct}):
            return f"why_not has no feedback for {min(absent)!r}"
    return None

"""Make one student's notebook, and their entry in the key."""

import ast
import re
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from course_lm.course.sources import read_notebook_json
from course_lm.coursework.assign.assignment import Assignment
from course_lm.coursework.assign.homework_notebook import personal_notebook
from course_lm.coursework.store.folders import sha256
from course_lm.coursework.store.key import Details, Entry, derive
from course_lm.errors import CourseError
from course_lm.teaching.exercises.variant import Columns
from course_lm.teaching.kinds import Exercise

Tables = dict[str, Columns]
"""One student's data, by question."""


def make_handout(
    assignment: Assignment, secret: str, student: str, details: Details, tables: Tables | None
) -> tuple[str, Entry]:
    """Return the notebook's text and the entry that grades it. Without ``tables``, draw them."""
    variants = {
        each.id: each.variant_on(tables[each.id])
        if tables
        else each.variant(np.random.default_rng(seed(secret, student, each.id)))
        for each in (task.exercise for task in assignment.tasks)
    }
    token = "clm-" + derive(secret, "variant", student).hex()[:24]
    text = personal_notebook(assignment, token, f"{details['name']} ({student})", variants)
    return text, Entry(
        variant=token,
        details=details,
        checks={name: variant.rows for name, variant in variants.items()},
        figures={name: variant.figures for name, variant in variants.items()},
        data={name: list(variant.columns.items()) for name, variant in variants.items()},
        notebook_sha256=sha256(text.encode()),
        workings={
            each.id: each.working(variants[each.id].data)
            for each in (task.exercise for task in assignment.tasks)
            if type(each).working is not Exercise.working
        },
    )


def with_letters(entry: Entry, letters: dict[str, str]) -> Entry:
    """Give each choice's rows the letters under which its options are printed."""
    checks = dict(entry.checks)
    for question, order in letters.items():
        printed = dict(zip(order, sorted(order), strict=True))
        checks[question] = [
            {**row, "value": printed[str(row["value"])]} for row in checks[question]
        ]
    return replace(entry, checks=checks, letters=letters)


def seed(secret: str, student: str, exercise: str) -> int:
    return int.from_bytes(derive(secret, "data", student, exercise))


def tables_handed_out(folder: Path, student: str, entry: Entry) -> Tables | None:
    """Return a student's data: from the key or else from their notebook."""
    if entry.data is not None:
        return {name: dict(pairs) for name, pairs in entry.data.items()}
    questions = questions_handed_out(folder, student, entry)
    return questions and {name: question["data"] for name, question in questions.items()}


def questions_handed_out(folder: Path, student: str, entry: Entry) -> dict[str, dict] | None:
    """Return what the student's notebook gives to ``Homework``, or None if it is damaged."""
    try:
        cells = read_notebook_json(notebook_file(folder, student))["cells"]
        calls = (re.search(r"(?s)clm\.Homework(\(.*)", cell["source"]) for cell in cells)
        token, questions = ast.literal_eval(next(filter(None, calls))[1])
        is_whole = all("data" in questions[name] for name in entry.checks)
    except (CourseError, StopIteration, SyntaxError, ValueError, LookupError, TypeError):
        return None
    return questions if is_whole and token == entry.variant else None


def notebook_file(folder: Path, student: str) -> Path:
    return folder / "students" / f"{student}.ipynb"

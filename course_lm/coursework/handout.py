"""Make one student's notebook, and their entry in the key."""

import ast
import hashlib
import re
from pathlib import Path
from typing import Any

import numpy as np

from course_lm.course import read_notebook_json
from course_lm.coursework.assignment import Assignment, Task
from course_lm.coursework.key import Entry, derive
from course_lm.coursework.roster import Details
from course_lm.errors import CourseError
from course_lm.settings import settings_of
from course_lm.teaching.notebooks import (
    Cell,
    as_text,
    calling_the_data,
    code_cell,
    install_lines,
    markdown_cell,
    notebook,
)
from course_lm.teaching.variant import Columns, Variant

Tables = dict[str, Columns]
"""One student's data, by question."""

HOW_TO_HAND_IN = """\
1. {first} the set-up cell. It holds your data, and shows **the list of what will be graded**.
2. For each question, put your result in place of the dots and run the cell. The answer appears \
in the list. To change it, run the cell with another.
3. Check the list, **save** the notebook, and hand in the `.ipynb` file. Your code is not run \
again."""
CLOSING = """\
## Before you hand in

Read the list under the set-up cell: it is what will be graded. If you cannot see it, run \
that cell. Then save."""
SET_UP = """\
# Set-up: run this cell, and leave it as it is. It holds your data.
{install}import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import course_lm as clm

clm.use_course_style()
homework = clm.{call}"""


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
    questions = "".join(
        f"    {name!r}: {question!r},\n"
        for name, question in homework_questions(assignment, variants).items()
    )
    # Indented as a code block, a name is shown letter for letter, whatever is in it.
    owner = "    " + " ".join(f"{details['name']} ({student})".split())
    cells = homework_cells(assignment, owner, f"Homework({token!r}, {{\n{questions}}})")
    text = as_text(notebook(cells, course_lm={"variant": token}))
    return text, {
        "variant": token,
        "details": details,
        "checks": {name: variant.rows for name, variant in variants.items()},
        "figures": {name: variant.figures for name, variant in variants.items()},
        "data": {name: list(map(list, v.columns.items())) for name, v in variants.items()},
        "notebook_sha256": hashlib.sha256(text.encode()).hexdigest(),
    }


def seed(secret: str, student: str, exercise: str) -> int:
    return int.from_bytes(derive(secret, "data", student, exercise))


def homework_questions(assignment: Assignment, variants: dict[str, Variant]) -> dict[str, dict]:
    """Return what ``Homework`` is given: no answer, and nothing from which one follows."""
    titles = {task.exercise.id: task.exercise.title for task in assignment.tasks}
    return {
        name: {"title": titles[name], "form": variant.form, "data": variant.given_columns}
        | ({"exhibits": variant.exhibits} if variant.exhibits else {})
        for name, variant in variants.items()
    }


def homework_cells(assignment: Assignment, owner: str, call: str) -> list[Cell]:
    """With no ``owner``, the whole class shares the notebook."""
    steps = HOW_TO_HAND_IN.format(first="Run" if owner else "Give your id below, and then run")
    opening = [f"# {assignment.title}", owner, assignment.instructions, steps]
    install = install_lines(settings_of(assignment.course).address)
    set_up = SET_UP.format(install=install and install + "\n", call=call)
    tasks = enumerate(assignment.tasks, start=1)
    return [
        markdown_cell("title", "\n\n".join(filter(None, opening))),
        code_cell("set-up", set_up, jupyter={"source_hidden": True}, deletable=False),
        *(cell for number, task in tasks for cell in question_cells(number, task)),
        markdown_cell("closing", CLOSING),
    ]


def question_cells(number: int, task: Task) -> list[Cell]:
    exercise, table = task.exercise, f"data_{number}"
    points = f"{task.points:g} point{'' if task.points == 1 else 's'}"
    parts = [f"## {number}. {exercise.title} ({points})", calling_the_data(table, exercise.prompt)]
    code = f'answer = {exercise.blank}\nhomework.record("{exercise.id}", answer)'
    if exercise.has_exhibits:
        parts.append("Run the cell below once to see what the question is about.")
        code = f'homework.show("{exercise.id}")\n\n{code}'
    elif exercise.data:
        parts.append(f"{exercise.data.note} `{table}` is for this question only.")
        code = f'{table} = homework.data("{exercise.id}")\n\n{code}'
    return [
        markdown_cell(f"prompt-{number}", "\n\n".join(parts)),
        code_cell(f"work-{number}", code),
    ]


def tables_handed_out(folder: Path, student: str, entry: Entry) -> Tables | None:
    """Return a student's data: from the key or, for format 1, from their notebook."""
    if "data" in entry:
        return {name: dict(pairs) for name, pairs in entry["data"].items()}
    questions = questions_handed_out(folder, student, entry)
    return questions and {name: question["data"] for name, question in questions.items()}


def questions_handed_out(folder: Path, student: str, entry: Entry) -> dict[str, Any] | None:
    """Return what the student's notebook gives to ``Homework``, or None if it is damaged."""
    try:
        cells = read_notebook_json(notebook_file(folder, student))["cells"]
        calls = (re.search(r"(?s)clm\.Homework(\(.*)", cell["source"]) for cell in cells)
        token, questions = ast.literal_eval(next(filter(None, calls))[1])
        is_whole = all("data" in questions[name] for name in entry["checks"])
    except (CourseError, StopIteration, SyntaxError, ValueError, LookupError, TypeError):
        return None
    return questions if is_whole and token == entry["variant"] else None


def notebook_file(folder: Path, student: str) -> Path:
    return folder / "students" / f"{student}.ipynb"

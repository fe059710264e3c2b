"""The cells of a homework notebook."""

from course_lm.course.settings import settings_of
from course_lm.coursework.assignment import Assignment, Task
from course_lm.teaching.exercises.variant import Variant
from course_lm.teaching.notebook.cells import (
    Cell,
    as_text,
    calling_the_data,
    code_cell,
    install_lines,
    markdown_cell,
    notebook,
)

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


def personal_notebook(
    assignment: Assignment, token: str, owner: str, variants: dict[str, Variant]
) -> str:
    """Return one student's notebook. ``owner`` is their name and id."""
    questions = "".join(
        f"    {name!r}: {question!r},\n"
        for name, question in homework_questions(assignment, variants).items()
    )
    # Indented as a code block, a name is shown letter for letter, whatever is in it.
    shown = "    " + " ".join(owner.split())
    cells = homework_cells(assignment, shown, f"Homework({token!r}, {{\n{questions}}})")
    return as_text(notebook(cells, course_lm={"variant": token}))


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

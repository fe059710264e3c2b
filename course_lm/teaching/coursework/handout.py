"""Make one student's notebook, and their entry in the key."""

import hashlib
import json
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd

from course_lm.errors import CourseError
from course_lm.teaching.coursework.assignment import Assignment
from course_lm.teaching.coursework.key import Entry, derive
from course_lm.teaching.coursework.roster import Details
from course_lm.teaching.kinds import Exercise, Written
from course_lm.teaching.notebooks import Cell, answer_line, code_cell, markdown_cell, notebook

HOW_TO_HAND_IN = """\
1. Run the first code cell. It holds your data.
2. For each question, put your result in place of the dots and run the cell. Its output must say \
**Recorded**. You can change an answer at any time: the latest one counts.
3. **Save** the notebook with its outputs, and hand in the `.ipynb` file. Only recorded answers \
are graded; your code is not run again."""
SET_UP = """\
# Your data. Run this cell, and leave it as it is.
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

import course_lm as clm

clm.use_course_style()
homework = clm.Homework({variant!r}, {{
{questions}}})"""


def make_handout(
    assignment: Assignment, secret: str, student: str, details: Details
) -> tuple[str, Entry]:
    """Return the notebook's text, and the entry that grades it."""
    variant = "clm-" + derive(secret, "variant", student).hex()[:24]
    checks, figures, questions, cells = {}, {}, "", []
    for number, (exercise, points) in enumerate(assignment.questions, start=1):
        rng = np.random.default_rng(int.from_bytes(derive(secret, "data", student, exercise.id)))
        with blaming(exercise):
            data, checks[exercise.id] = exercise.variant(rng)
            if isinstance(exercise, Written):
                figures[exercise.id] = exercise.spell_figures(data)
        question = {"form": exercise.form, "data": as_lists(data, exercise)}
        questions += f"    {exercise.id!r}: {question!r},\n"
        cells += question_cells(number, exercise, points)

    # Indented as a code block, a name is shown letter for letter, whatever is in it.
    owner = "    " + " ".join(f"{details['name']} ({student})".split())
    parts = [f"# {assignment.title}", owner, assignment.instructions, HOW_TO_HAND_IN]
    cells = [
        markdown_cell("title", "\n\n".join(filter(None, parts))),
        code_cell(
            "set-up",
            SET_UP.format(variant=variant, questions=questions),
            jupyter={"source_hidden": True},
        ),
        *cells,
        markdown_cell(
            "closing", "## Before you hand in\n\nRun all cells, read this list, and save."
        ),
        code_cell("recorded", "homework.recorded()"),
    ]
    text = json.dumps(notebook(cells, course_lm={"variant": variant}), indent=1) + "\n"
    digest = hashlib.sha256(text.encode()).hexdigest()
    return text, {
        "variant": variant,
        "details": details,
        "checks": checks,
        "figures": figures,
        "notebook_sha256": digest,
    }


@contextmanager
def blaming(exercise: Exercise) -> Iterator[None]:
    """A private exercise is someone's new code, so name it, and its line, in any error."""
    try:
        yield
    except Exception as error:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [
            n for frame, n in frames if frame.f_globals["__name__"] == type(exercise).__module__
        ]
        where = f"The exercise {exercise.id!r} failed" + (f" on line {lines[-1]}" if lines else "")
        raise CourseError(f"{where}: {type(error).__name__}: {error}") from error


def question_cells(number: int, exercise: Exercise, points: float) -> list[Cell]:
    heading = f"## {number}. {exercise.title} ({points:g} point{'' if points == 1 else 's'})"
    note = exercise.data.note if exercise.data else ""
    data = f'data = homework.data("{exercise.id}")\n\n' if exercise.data else ""
    code = f'{data}{answer_line(exercise)}\nhomework.record("{exercise.id}", answer)'
    return [
        markdown_cell(f"prompt-{number}", f"{heading}\n\n{exercise.prompt} {note}".strip()),
        code_cell(f"work-{number}", code),
    ]


def as_lists(data: pd.DataFrame, exercise: Exercise) -> dict[str, list]:
    """Return columns whose repr is Python for the same columns."""
    columns = {}
    for name, column in data.items():
        values = [None if value != value else value for value in column.tolist()]
        is_plain = all(type(value) in (float, int, str, bool, type(None)) for value in values)
        if not is_plain or column.dtype.name == "category" or np.inf in values or -np.inf in values:
            raise CourseError(
                f"The column {name!r} of the exercise {exercise.id!r} cannot be written into a "
                "notebook. Use finite numbers, text or True and False."
            )
        columns[name] = values
    return columns

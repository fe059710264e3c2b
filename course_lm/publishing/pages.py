"""Turn an executed notebook into its page: links, answer boxes, hints and solutions.

The stored notebooks hold no solution. They are added here or not at all, so a site built without
them has nothing to leak.
"""

import copy

import nbformat
from nbformat import NotebookNode

from course_lm.publishing.markup import TEMPLATES, inline
from course_lm.teaching.catalogue import bank_exercises
from course_lm.teaching.check_table import Row, otherwise
from course_lm.teaching.kinds import Exercise
from course_lm.teaching.notebooks import markdown_cell
from course_lm.teaching.practice import MARKS, worked_solution

MAX_ROWS_SHOWN = 40


def as_page(notebook: NotebookNode, path: str, solutions: bool) -> NotebookNode:
    """``path`` is the notebook's place in the course, such as ``book/chapters/x.ipynb``."""
    page, exercises = copy.deepcopy(notebook), bank_exercises()
    for position, cell in enumerate(page.cells):
        if cell.cell_type == "code" and "exercise" in cell.metadata:
            text = exercise_ending(exercises[cell.metadata.exercise], cell.source, solutions)
            page.cells[position] = nbformat.from_dict(markdown_cell(cell.id, text))
    if page.cells:
        title, _, opening = page.cells[0].source.partition("\n")
        page.cells[0].source = f"{title}\n\n{links(notebook, path)}\n{opening}"
    return page


def links(notebook: NotebookNode, path: str) -> str:
    root, name = "../" * path.count("/"), path.rpartition("/")[2].removesuffix(".ipynb")
    has_slides = any("slide" in cell.metadata for cell in notebook.cells)
    return TEMPLATES.get_template("links.html").render(
        download=f"{root}_sources/{path}", slides=has_slides and f"{root}slides/{name}.html"
    )


def exercise_ending(exercise: Exercise, starter: str, solutions: bool) -> str:
    data, to_start = exercise.practice_data(), f"```python\n{starter}\n```"
    if shows_data := 0 < len(data) <= MAX_ROWS_SHOWN:
        table = data.to_html(float_format="{:.6g}".format, border=0)
        to_start += f'\n\n<div class="cell_output course-data" tabindex="0">{table}</div>'
    parts = [
        folded("starter", "Starter code and data" if shows_data else "Starter code", to_start),
        folded("hint", "Hint", exercise.hint),
    ]
    if solutions:
        rows = exercise.check_table(data)
        box = [answer_box(exercise, rows)] if rows else []
        parts = [*box, *parts, folded("solution", "Solution", worked_solution(exercise, rows))]
    return "\n\n".join(parts)


def folded(kind: str, title: str, markdown: str) -> str:
    opening = f'<details class="course-fold course-{kind}"><summary>{title}</summary>'
    return f"{opening}\n\n{markdown}\n\n</details>"


def answer_box(exercise: Exercise, rows: list[Row]) -> str:
    """The page gets the exercise's own check table, with each message ready to show."""
    shown = [{**row, "message": inline(MARKS[row["verdict"]] + row["message"])} for row in rows]
    check = {"rows": shown, "otherwise": inline(MARKS["wrong"] + otherwise(exercise.hint))}
    return TEMPLATES.get_template("answer_box.html").render(exercise=exercise, check=check)

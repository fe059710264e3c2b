"""Turn an executed notebook into its page: links, answer boxes, hints and solutions.

The stored notebooks hold no solution. They are added here or not at all, so a site built without
them has nothing to leak.
"""

import copy
from dataclasses import dataclass

import nbformat
from nbformat import NotebookNode

from course_lm.publishing.markup import TEMPLATES, inline
from course_lm.teaching.catalogue import bank_exercises
from course_lm.teaching.check_table import Row, otherwise
from course_lm.teaching.kinds import Exercise
from course_lm.teaching.notebooks import markdown_cell
from course_lm.teaching.practice import MARKS, worked_solution

MAX_ROWS_SHOWN = 40


@dataclass(frozen=True)
class Edition:
    solutions: bool
    on_paper: bool = False


def as_page(notebook: NotebookNode, path: str, edition: Edition) -> NotebookNode:
    """``path`` is the notebook's place in the course, such as ``book/chapters/x.ipynb``."""
    page, exercises = copy.deepcopy(notebook), bank_exercises()
    for position, cell in enumerate(page.cells):
        if cell.cell_type == "code" and "exercise" in cell.metadata:
            text = exercise_ending(exercises[cell.metadata.exercise], cell.source, edition)
            page.cells[position] = nbformat.from_dict(markdown_cell(cell.id, text))
    if not edition.on_paper and page.cells:
        title, _, opening = page.cells[0].source.partition("\n")
        page.cells[0].source = f"{title}\n\n{links(notebook, path)}\n{opening}"
    return page


def links(notebook: NotebookNode, path: str) -> str:
    root, name = "../" * path.count("/"), path.rpartition("/")[2].removesuffix(".ipynb")
    has_slides = any("slide" in cell.metadata for cell in notebook.cells)
    return TEMPLATES.get_template("links.html").render(
        download=f"{root}_sources/{path}", slides=has_slides and f"{root}slides/{name}.html"
    )


def exercise_ending(exercise: Exercise, starter: str, edition: Edition) -> str:
    data, parts = exercise.practice_data(), []
    if not edition.on_paper:
        in_jupyter = f"```python\n{starter}\n```"
        if 0 < len(data) <= MAX_ROWS_SHOWN:
            table = data.to_html(float_format="{:.6g}".format, border=0)
            in_jupyter += f'\n\n<div class="cell_output course-data" tabindex="0">{table}</div>'
        parts.append(
            folded("Starter code and data" if len(data) else "Starter code", in_jupyter, edition)
        )
    rows = exercise.check_table(data) if edition.solutions else []
    if rows and not edition.on_paper:
        parts.insert(0, answer_box(exercise, rows))
    parts.append(folded("Hint", exercise.hint, edition))
    if edition.solutions:
        parts.append(folded("Solution", worked_solution(exercise, rows), edition))
    return "\n\n".join(parts)


def folded(title: str, markdown: str, edition: Edition) -> str:
    state = " open" if edition.on_paper else ""
    opening = f'<details class="course-fold"{state}><summary>{title}</summary>'
    return f"{opening}\n\n{markdown}\n\n</details>"


def answer_box(exercise: Exercise, rows: list[Row]) -> str:
    """The page gets the exercise's own check table, with each message ready to show."""
    shown = [{**row, "message": inline(MARKS[row["verdict"]] + row["message"])} for row in rows]
    check = {"rows": shown, "otherwise": inline(MARKS["wrong"] + otherwise(exercise.hint))}
    return TEMPLATES.get_template("answer_box.html").render(exercise=exercise, check=check)

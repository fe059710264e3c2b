"""Turn an executed notebook into its page: links, answer boxes, hints and solutions.

The stored notebooks hold no solution. They are added here or not at all, so a site built without
them has nothing to leak.
"""

import copy
import os
from pathlib import Path
from urllib.parse import quote

import pandas as pd

from course_lm.course import HEADING
from course_lm.errors import CourseError
from course_lm.markdown import inline
from course_lm.publishing.edition import Edition
from course_lm.publishing.hosted import hosted_links
from course_lm.publishing.markup import TEMPLATES
from course_lm.teaching.check_table import Row, otherwise, out_of_order
from course_lm.teaching.exhibits import as_html
from course_lm.teaching.kinds import Exercise, Withheld
from course_lm.teaching.notebooks import Notebook, markdown_cell
from course_lm.teaching.practice import MARKS
from course_lm.teaching.solutions import worked_solution

MAX_ROWS_SHOWN = 40


def as_page(notebook: Notebook, path: Path, edition: Edition, wheel: str) -> Notebook:
    cells = []
    for cell in copy.deepcopy(notebook["cells"]):
        name = cell["metadata"].get("exercise") if cell["cell_type"] == "code" else None
        if name:
            exercise = edition.catalogue.listings[name].exercise
            text = exercise_ending(exercise, cell["source"], name not in edition.withheld)
            cells.append(markdown_cell(cell["id"], text))
        elif name is None:
            cells.append(cell)
    texts = [cell for cell in cells if cell["cell_type"] == "markdown"]
    opening = next((cell for cell in texts if HEADING.search(cell["source"])), {"source": ""})
    has_slides = any("slide" in cell["metadata"] for cell in cells)
    opening["source"] = with_heading(opening["source"], path, edition, wheel, has_slides)
    return notebook | {"cells": cells}


def with_heading(text: str, path: Path, edition: Edition, wheel: str, has_slides: bool) -> str:
    """Number a chapter's title, and put the page's links under it."""
    course = edition.course
    if not (heading := HEADING.search(text)):
        raise CourseError(f"{path.name} needs a title: a line of text that starts with '# '.")
    number = next((f"{c.number}. " for c in course.chapters if c.path == path), "")
    root, links = "../" * course.relative(path).count("/"), {}
    if path.suffix == ".ipynb":
        links["Download the notebook"] = f"{root}_sources/{quote(course.relative(path))}"
        for file in edition.files_named_in(path):
            links[file.name] = f"{root}_sources/{quote(course.relative(file))}"
    if path.stem == "getting-started":
        links["Download the course's package"] = root + quote(wheel)
    others = {"Slides": f"{root}slides/{quote(path.stem)}.html"} if has_slides else {}
    if path.suffix == ".ipynb" and number:
        place = Path(os.path.relpath(path, course.book)).as_posix()
        others |= {f"Open in {k}": url for k, url in hosted_links(edition.settings, place).items()}
    row = TEMPLATES.get_template("links.html").render(downloads=links, others=others)
    return f"{text[: heading.start()]}# {number}{heading[1]}\n\n{row}\n{text[heading.end() :]}"


def exercise_ending(exercise: Exercise, starter: str, has_solution: bool) -> str:
    variant, to_start = exercise.practice_variant(), f"```python\n{starter}\n```"
    data = pd.DataFrame(variant.given_columns)
    if shows_data := 0 < len(data) <= MAX_ROWS_SHOWN:
        table = data.to_html(float_format="{:.6g}".format, border=0)
        to_start += f'\n\n<div class="cell_output course-data" tabindex="0">{table}</div>'
    parts = [
        folded("starter", "Starter code and data" if shows_data else "Starter code", to_start),
        folded("hint", "Hint", exercise.hint),
    ]
    if has_solution and not isinstance(exercise, Withheld):
        box = [answer_box(exercise, variant.rows)] if variant.rows else []
        solution = worked_solution(exercise, variant, f'clm.exercise("{exercise.id}").data')
        parts = [*box, *parts, folded("solution", "Solution", solution)]
    return "\n\n".join([as_html(variant.exhibits)] * bool(variant.exhibits) + parts)


def folded(kind: str, title: str, markdown: str) -> str:
    opening = f'<details class="course-fold course-{kind}"><summary>{title}</summary>'
    return f"{opening}\n\n{markdown}\n\n</details>"


def answer_box(exercise: Exercise, rows: list[Row]) -> str:
    """The page gets the exercise's own check table, with each message ready to show."""
    check = {
        "rows": [
            {**row, "message": inline(MARKS[row["verdict"]] + row["message"])} for row in rows
        ],
        "otherwise": inline(MARKS["wrong"] + otherwise(exercise.hint)),
        "swapped": inline(MARKS["slip"] + out_of_order(exercise.form)),
        "labels": exercise.form["labels"] if exercise.kind == "numbers" else [],
    }
    return TEMPLATES.get_template("answer_box.html").render(exercise=exercise, check=check)

"""Turn an executed notebook into its page: links, answer boxes, hints and solutions.

The stored notebooks hold no solution. They are added here or not at all, so a site built without
them has nothing to leak.
"""

import copy
import os
from pathlib import Path
from urllib.parse import quote

from course_lm.course.chapters import HEADING
from course_lm.errors import CourseError
from course_lm.publishing.edition.edition import Edition
from course_lm.publishing.edition.hosted import hosted_links
from course_lm.publishing.markup import TEMPLATES
from course_lm.publishing.site.downloads import with_data_links
from course_lm.publishing.site.exercise_blocks import ExerciseBlock, introduction
from course_lm.teaching.notebook.cells import Notebook, markdown_cell


def as_page(notebook: Notebook, path: Path, edition: Edition, wheel: str) -> Notebook:
    blocks = {
        listing.exercise.id: ExerciseBlock(listing, edition)
        for listing in edition.catalogue.of_chapter(path)
    }
    cells = []
    for cell in copy.deepcopy(notebook["cells"]):
        name, is_code = cell["metadata"].get("exercise"), cell["cell_type"] == "code"
        if name is None:
            cells.append(cell)
        elif name:
            text = blocks[name].ending() if is_code else blocks[name].opening(cell["source"])
            cells.append(markdown_cell(cell["id"], text))
        elif not is_code:
            cells.append(markdown_cell(cell["id"], introduction(list(blocks.values()))))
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
    row = TEMPLATES.get_template("links.html").render(
        downloads=links,
        others=others,
        has_progress=bool(number) or path == next(iter(course.pages)),
    )
    rest = with_data_links(text[heading.end() :], path, course)
    return f"{text[: heading.start()]}# {number}{heading[1]}\n\n{row}\n{rest}"

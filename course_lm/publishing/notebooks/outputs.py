"""Give an edition's notebooks their outputs, running only those whose inputs have changed."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tqdm import tqdm

from course_lm.course.folder import Course
from course_lm.files import write_whole
from course_lm.publishing.cache import cache_of, digest_of, software
from course_lm.publishing.edition.edition import Edition
from course_lm.publishing.edition.exercise_cells import is_an_exercise, require_unedited
from course_lm.publishing.notebooks.running import as_node, run, side_by_side
from course_lm.publishing.notebooks.sandbox import sandbox_files, state_of
from course_lm.teaching.notebook.cells import METADATA, Cell, Notebook, code_cell, notebook

RUN_IN_NO_NOTEBOOK = ("cli", "coursework", "publishing")
THE_EXERCISES = "book/chapters/the exercises"
"""They run like a notebook of this name."""
WORK_EVERY_EXERCISE = """\
from course_lm.course.folder import Course
from course_lm.teaching.exercises.catalogue import Catalogue

for listing in Catalogue(Course.current()).listings.values():
    listing.exercise.working(listing.exercise.practice_variant().data)"""


def run_edition(edition: Edition, *, exercises: bool = True) -> dict[Path, Notebook]:
    """Return the notebooks with their outputs, and tell the edition which files were opened.

    The site shows no exercise's cell, so those are left unrun. The exercises are worked apart,
    to learn which files they need.
    """
    course, files = edition.course, sandbox_files(edition)
    require_unedited(course, edition.notebooks)
    notebooks = {path: edition.with_exercises(path) for path in edition.notebooks}
    code = {}
    if exercises and edition.exercise_files:
        code[course.root / THE_EXERCISES] = [code_cell("work", WORK_EVERY_EXERCISE)]
    for path, whole in notebooks.items():
        whole["metadata"] = whole["metadata"] | METADATA
        shown = [c for c in whole["cells"] if edition.is_public(c) and not is_an_exercise(c)]
        code[path] = [cell for cell in shown if cell["cell_type"] == "code"]

    def fill_in(path: Path) -> tuple[Path, set[str]]:
        result = result_of(code[path], path, course, files)
        for count, (cell, outputs) in enumerate(zip(code[path], result["outputs"], strict=True)):
            cell.update(outputs=outputs, execution_count=count + 1)
        return path, set(result["opened"])

    edition.opened = dict(side_by_side(fill_in, list(code)))
    return notebooks


def result_of(
    cells: list[Cell], page: Path, course: Course, files: Mapping[str, bytes]
) -> dict[str, Any]:
    """Run the cells, unless they, the software and the files that they opened are as last time."""
    if not cells:
        return {"outputs": [], "opened": {}}
    stored = cache_of(course) / "runs" / f"{course.relative(page)}.json"
    written = [(cell["source"], cell["metadata"].get("tags") or []) for cell in cells]
    inputs = digest_of([software(RUN_IN_NO_NOTEBOOK), written])
    if stored.exists():
        last = json.loads(stored.read_bytes())
        is_unchanged = (state_of(name, files) == state for name, state in last["opened"].items())
        if last["inputs"] == inputs and all(is_unchanged):
            return last
    tqdm.write(f"Running {page.name}")
    only_code = as_node(notebook(cells))
    opened = {name: state_of(name, files) for name in run(only_code, page, course, files)}
    result = {"inputs": inputs, "opened": opened, "outputs": [c.outputs for c in only_code.cells]}
    write_whole(stored, json.dumps(result))
    return result

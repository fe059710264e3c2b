"""The checks of a stored notebook that nbval does not make."""

import re
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from course_lm.publishing.quotations import alt_text, shown_by, unsupported_numbers
from course_lm.publishing.running import (
    course_folder,
    notebooks_in,
    read_notebook,
    run_all,
    with_current_exercises,
    write_notebook,
)

DIRECTIVE = re.compile(r"^(?:```|:::)+\{|\{\w+\}`|^\([\w-]+\)=", re.MULTILINE)
FILE_PATH = re.compile(r"(?:/[\w.-]+){2,}\.py|[A-Z]:\\|ipykernel_")


def refresh_and_check(paths: list[Path]) -> list[str]:
    """Run notebooks, by default all the book's, and store their outputs. Return any faults."""
    paths = paths or notebooks_in(course_folder() / "book")
    for path, notebook in run_all(paths):
        write_notebook(notebook, path)
    return [f"{path.name}, {fault}" for path in paths for fault in faults(path)]


def faults(path: Path) -> Iterator[str]:
    """Yield a message for each thing wrong with a stored notebook."""
    notebook = read_notebook(path)
    if contents(notebook) != contents(with_current_exercises(path)):
        yield "the exercises differ from the bank's: run course-lm refresh"
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for count, cell in enumerate(code, start=1):
        if cell.execution_count != count:  # nbval compares nothing in an unrun cell
            yield f"cell {cell.id}: not run, or run out of order"
    for cell in notebook.cells:
        yield from (f"cell {cell.id}: {fault}" for fault in cell_faults(cell))
    yield from unsupported_numbers(notebook)


def contents(notebook: NotebookNode) -> list[tuple[str, str]]:
    return [(cell.id, cell.source) for cell in notebook.cells]


def cell_faults(cell: NotebookNode) -> Iterator[str]:
    if cell.cell_type == "markdown":
        if DIRECTIVE.search(cell.source):
            yield "has a MyST directive, which JupyterLab would show as raw text"
        return
    if re.search("nbval|raises-exception", f"{cell.source} {cell.metadata.get('tags')}", re.I):
        yield "asks nbval to relax"
    if cell.source.rstrip().endswith(";"):
        yield "ends in a semicolon, which nbval does not honour: end with plt.show()"
    if FILE_PATH.search(shown_by(cell)):
        yield "shows a file's path"
    for output in cell.outputs:
        if output.output_type == "error":
            yield "shows an error"
        if "image/png" in output.get("data", {}):
            if "fingerprint" not in output.data.get("text/plain", ""):
                yield "has a figure without a fingerprint: call clm.use_course_style() first"
            if not alt_text(cell):
                yield "has a figure without alt text (metadata mystnb.image.alt)"

"""Run a notebook from top to bottom, so that the same code always stores the same bytes."""

import re
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode

from course_lm.errors import CourseError
from course_lm.teaching.notebooks import METADATA, practice_cells


def notebooks_in(book: Path) -> list[Path]:
    return sorted(path for path in book.rglob("*.ipynb") if ".ipynb_checkpoints" not in path.parts)


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text("utf-8"), as_version=4)
    except (OSError, ValueError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} cannot be read as a notebook: {error}") from None


def write_notebook(notebook: NotebookNode, path: Path) -> None:
    path.write_text(nbformat.writes(notebook) + "\n", "utf-8", newline="\n")


def with_current_exercises(path: Path) -> NotebookNode:
    """Read a notebook, and write its exercises afresh from the bank."""
    notebook = read_notebook(path)
    notebook.cells = [cell for cell in notebook.cells if "exercise" not in cell.metadata]
    notebook.cells += [nbformat.from_dict(cell) for cell in practice_cells(path.stem)]
    return notebook


def run(notebook: NotebookNode, name: str) -> NotebookNode:
    """Run every cell in a new kernel, in an empty folder."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        client = NotebookClient(
            notebook,
            kernel_name="python3",
            timeout=300,
            record_timing=False,
            coalesce_streams=True,
            store_widget_state=False,
            extra_arguments=["--log-level=ERROR"],
            resources={"metadata": {"path": folder}},
        )
        try:
            client.execute()
        except CellExecutionError as error:
            without_colours = re.sub(r"\x1b\[[\d;]*m", "", str(error))
            raise CourseError(f"{name} did not run.\n{without_colours}") from None
    notebook.metadata = nbformat.from_dict(METADATA)
    return notebook


def refresh(path: Path) -> None:
    """Store a notebook's current exercises and outputs in it."""
    write_notebook(run(with_current_exercises(path), path.name), path)

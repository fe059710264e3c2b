"""Run a notebook from top to bottom, so that the same code always stores the same bytes."""

import hashlib
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from tqdm import tqdm

from course_lm.data.bundled import COURSE_FOLDER, PACKAGE
from course_lm.errors import CourseError
from course_lm.teaching.coursework.files import write_whole
from course_lm.teaching.notebooks import METADATA, practice_cells


def course_folder() -> Path:
    """Return the current folder if it holds a copy of the book, and otherwise the package's."""
    is_a_copy = Path("_toc.yml").is_file() and Path("book/chapters").is_dir()
    return Path.cwd() if is_a_copy else COURSE_FOLDER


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


def run_all(paths: list[Path], cache: Path | None = None) -> Iterator[tuple[Path, NotebookNode]]:
    """Run notebooks side by side. With a cache, skip those for which nothing has changed."""
    shared = shared_inputs()

    def run_one(path: Path) -> tuple[Path, NotebookNode]:
        notebook = with_current_exercises(path)
        if cache is None:
            return path, run(notebook, path.name)
        digest = hashlib.sha256(shared + nbformat.writes(notebook).encode()).hexdigest()
        stored = cache / path.stem / f"{digest[:20]}.ipynb"
        if not stored.exists():
            tqdm.write(f"Running {path.name}")
            run(notebook, path.name)
            shutil.rmtree(stored.parent, ignore_errors=True)
            write_whole(stored, nbformat.writes(notebook))
        return path, read_notebook(stored)

    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))
    try:
        yield from tqdm(pool.map(run_one, paths), "Notebooks", len(paths), delay=1, disable=None)
    finally:
        pool.shutdown(cancel_futures=True)


def shared_inputs() -> bytes:
    """Digest everything outside a notebook that its outputs depend on.

    The bank is left out: an exercise reaches a chapter only as cells, which are digested with it.
    """
    libraries = [version(name) for name in ("numpy", "scipy", "pandas", "matplotlib")]
    digest = hashlib.sha256(f"{sys.version} {libraries}".encode())
    code = [path for path in PACKAGE.rglob("*") if path.suffix in (".py", ".js")]
    for path in sorted([*code, *(COURSE_FOLDER / "datasets").glob("*.csv")]):
        if path.parent.name != "bank":
            digest.update(path.name.encode() + path.read_bytes())
    return digest.digest()

"""Run a notebook from top to bottom, so that the same code always stores the same bytes."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from tqdm import tqdm

from course_lm.course.folder import CHOSEN_COURSE, PACKAGE, Course
from course_lm.course.sources import read_notebook_json
from course_lm.errors import CourseError
from course_lm.files import write_whole
from course_lm.publishing.cache import digest_of, software
from course_lm.publishing.edition.edition import Edition
from course_lm.teaching.notebook.cells import METADATA, Notebook

RUN_IN_NO_NOTEBOOK = ("cli", "coursework", "publishing")


def as_node(notebook: Notebook) -> NotebookNode:
    return nbformat.v4.to_notebook_json(notebook)


def read_notebook(path: Path) -> NotebookNode:
    return as_node(read_notebook_json(path))


def as_stored(notebook: Notebook) -> str:
    return nbformat.writes(as_node(notebook)) + "\n"


def write_notebook(notebook: Notebook, path: Path) -> None:
    write_whole(path, as_stored(notebook))


def run(notebook: NotebookNode, page: Path, course: Course, files: Sequence[Path] = ()) -> None:
    """Run every cell in a new kernel, in a folder that has only the files a student will get."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        for file in files:
            write_whole(Path(scratch, course.relative(file)), file.read_bytes())
        folder = Path(scratch, course.relative(page)).parent
        folder.mkdir(parents=True, exist_ok=True)
        ours = {name: part for name, part in notebook.metadata.items() if name == "course_lm"}
        client = NotebookClient(
            notebook,
            kernel_name="python3",
            timeout=300,
            record_timing=False,
            coalesce_streams=True,
            store_widget_state=False,
            extra_arguments=["--log-level=ERROR"],
            resources={"metadata": {"path": str(folder)}},
        )
        try:
            client.execute(env=os.environ | {CHOSEN_COURSE: str(course.root)})
        except CellExecutionError as error:
            without_colours = re.sub(r"\x1b\[[\d;]*m", "", str(error))
            raise CourseError(f"{page.name} did not run.\n{without_colours}") from None
    notebook.metadata = nbformat.from_dict(METADATA | ours)


def run_all(
    edition: Edition, paths: list[Path], cache: Path | None = None
) -> Iterator[tuple[Path, NotebookNode]]:
    """Run notebooks side by side. With a cache, skip those whose code has not changed.

    A cached run is for the site, which shows no exercise's cell, so it leaves those unrun.
    """
    course = edition.course
    shared = digest_of([software(PACKAGE, RUN_IN_NO_NOTEBOOK), *course.datasets.values()])

    def run_one(path: Path) -> tuple[Path, NotebookNode]:
        notebook, files = as_node(edition.with_exercises(path)), edition.files_named_in(path)
        if cache is None:
            run(notebook, path, course, files)
            return path, notebook
        code = [c for c in notebook.cells if c.cell_type == "code" and "exercise" not in c.metadata]
        inputs = [(cell.source, cell.metadata.get("tags")) for cell in code]
        stored = cache / course.relative(path) / f"{digest_of([shared, inputs, *files])}.json"
        if not stored.exists():
            tqdm.write(f"Running {path.name}")
            only_code = nbformat.v4.new_notebook()
            only_code.cells = code
            run(only_code, path, course, files)
            shutil.rmtree(stored.parent, ignore_errors=True)
            write_whole(stored, json.dumps([cell.outputs for cell in code]))
        outputs = nbformat.from_dict(json.loads(stored.read_bytes()))
        for count, (cell, shown) in enumerate(zip(code, outputs, strict=True), start=1):
            cell.outputs, cell.execution_count = shown, count
        notebook.metadata.update(METADATA)
        return path, notebook

    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))
    try:
        yield from tqdm(pool.map(run_one, paths), "Notebooks", len(paths), delay=1, disable=None)
    finally:
        pool.shutdown(cancel_futures=True)

"""The book passes its checks, and each check fails when something is tampered with."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from course_lm.course.folder import INSTALLED, Course, notebooks_in
from course_lm.publishing.edition.edition import Edition
from course_lm.publishing.edition.notices import notices
from course_lm.publishing.notebooks.quotations import unsupported_numbers
from course_lm.publishing.notebooks.running import read_notebook, write_notebook
from course_lm.publishing.notebooks.verification import faults

BOOK = INSTALLED / "book"
OURS = Edition(Course(INSTALLED))


@pytest.mark.parametrize("path", OURS.notebooks, ids=lambda path: path.stem)
def test_a_stored_notebook_is_run_and_its_prose_agrees_with_its_outputs(path):
    assert list(faults(OURS, path, everything=True)) == []


def test_every_chapter_has_exercises_slides_and_a_place_in_the_contents():
    assert [chapter.path for chapter in OURS.course.chapters] == notebooks_in(BOOK / "chapters")
    assert list(notices(OURS)) == []
    for chapter in OURS.course.chapters:
        cells = read_notebook(chapter.path).cells
        assert (chapter.name, bool(chapter.aim)) == (chapter.path.stem, True)
        assert "**You need:**" in cells[0].source
        assert OURS.catalogue.of_chapter(chapter.path)
        slides = [cell.metadata.slide for cell in cells if "slide" in cell.metadata]
        assert len(slides) >= 8
        assert all(slide.get("notes") for slide in slides)
        assert sum("answer" in slide for slide in slides) >= 2
        text = "\n".join(cell.source for cell in cells)
        assert text.count("**Quick check.**") >= 2
        assert all(part in text for part in ("## In R and statsmodels", "## Further reading"))
        assert "noqa" not in text
        assert "course-explorer" in str([cell.get("outputs") for cell in cells])
        for cell in cells:  # the stored text has the numbers that the contents give
            assert OURS.text(cell.source, chapter.path) == cell.source


CHAPTER = Path("book/chapters/04-prediction.ipynb")


def tampered(change, upto=None):
    """Save the prediction chapter, or its first cells, after a change."""
    notebook = read_notebook(BOOK / "chapters" / "04-prediction.ipynb")
    cells = {cell.id: cell for cell in notebook.cells}
    change(cells)
    if upto:
        notebook.cells = notebook.cells[: list(cells).index(upto) + 1]
    Path("_config.yml").write_text("title: A copy")
    shutil.copytree(BOOK, "book")
    shutil.copy(INSTALLED / "_toc.yml", ".")
    write_notebook(notebook, CHAPTER)
    return CHAPTER.resolve()


def replace(holder, field, old, new):
    assert old in holder[field]
    holder[field] = holder[field].replace(old, new)


def test_nbval_fails_on_a_changed_output_and_a_changed_figure_and_nothing_else():
    def change(cells):
        replace(cells["data"], "source", 'larches["length"]', 'larches["length"] * 1.01')
        replace(cells["rse"].outputs[0], "text", "35.55", "35.56")

    path = tampered(change, upto="rse")
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "--color=no", path]
    said = subprocess.run(command, capture_output=True, check=False).stdout.decode(errors="replace")
    assert "2 failed" in said
    assert "fingerprint" in said
    assert "35.56" in said


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda c: replace(c["summary-intro"], "source", "35.55", "35.65"), "35.65 is not"),
        (lambda c: replace(c["rule"].metadata.slide.points, 0, "71.1", "72.1"), "72.1 is not"),
        (lambda c: c["rse"].update(execution_count=None), "not run"),
        (lambda c: c["rse"].metadata.update(tags=["nbval-skip"]), "relax"),
        (lambda c: c["data"].metadata.pop("mystnb"), "alt text"),
        (lambda c: replace(c["title"], "source", "# ", "```{note}\n# "), "directive"),
        (lambda c: replace(c["title"], "source", "Now we", "Chapter 3"), "outside a link"),
        (lambda c: replace(c["prompt-more-trees"], "source", "hundred", "few"), "differ"),
    ],
)
def test_other_tampering_is_found(change, fault):
    path = tampered(change)
    (found,) = faults(Edition(Course.current()), path, everything=True)
    assert fault in found


@pytest.mark.parametrize(
    ("prose", "holds"),
    [
        ("f is 14.24, or 14", True),
        ("f is 14.25", False),
        ("on 3 degrees of freedom", False),
        (r"$p = 2.744 \times 10^{-5}$", True),
        ("p = 2.744 × 10⁻⁶", False),
        ("SSE is 91,404.5, about 91,000", True),
        ("SSE is 91,000", False),
        ("it explains 88.4%", True),
        ("it explains 88.4", False),
        ("it falls by 7.5, so the slope is −7.5", True),
        ("f is −14.24", False),
        ("see Chapter 12 for $x_3$ and `level=0.9`", True),
    ],
)
def test_what_counts_as_quoting_an_output(prose, holds):
    output = nbformat.v4.new_output("stream", text="14.24139 2.744e-05 91404.49 0.8836 -7.48")
    cells = [nbformat.v4.new_code_cell("f", outputs=[output]), nbformat.v4.new_markdown_cell(prose)]
    assert (list(unsupported_numbers(nbformat.v4.new_notebook(cells=cells))) == []) == holds

"""Copy the course's notebooks into a folder for a student to work in."""

from collections.abc import Iterator
from pathlib import Path

from course_lm.publishing.edition.edition import Edition
from course_lm.teaching.notebook.cells import as_text


def start(edition: Edition, folder: Path) -> tuple[int, int]:
    """Copy what is not there yet. Return how many files were copied, and how many were kept."""
    copied = kept = 0
    for path, content in dict(students_files(edition)).items():
        target = folder / path.relative_to(edition.course.book)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with target.open("xb") as file:
                file.write(content)
            copied += 1
        except FileExistsError:
            kept += 1
    return copied, kept


def students_files(edition: Edition) -> Iterator[tuple[Path, bytes]]:
    book = edition.course.book
    for page in list(edition.course.pages)[1:]:  # all but the front page
        if not page.is_relative_to(book) or page.is_relative_to(book / "instructors"):
            continue
        if page.suffix == ".ipynb":
            yield page, as_text(edition.for_students(edition.with_exercises(page), page)).encode()
        elif "```{" not in (text := edition.page_text(page)):  # or only the site can show it
            yield page, text.encode()
        yield from ((path, path.read_bytes()) for path in edition.files_named_in(page))

"""Copy the book's notebooks into a folder for a student to work in."""

import re
from pathlib import Path

from course_lm.data.bundled import COURSE_FOLDER

INCLUDE = re.compile(r"```\{include\} (\S+)\n```")


def start(folder: Path) -> tuple[int, int]:
    """Copy what is not there yet. Return how many files were copied, and how many were kept."""
    book, copied, kept = COURSE_FOLDER / "book", 0, 0
    for path in sorted([*book.glob("chapters/*.ipynb"), *book.glob("reference/*.*")]):
        text = with_includes(path)
        if path.suffix == ".md" and "```{" in text:  # a page that only the site can show
            continue
        target = folder / path.relative_to(book)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with target.open("x", encoding="utf-8", newline="\n") as file:
                file.write(text)
            copied += 1
        except FileExistsError:
            kept += 1
    return copied, kept


def with_includes(path: Path) -> str:
    text = path.read_text("utf-8")
    return INCLUDE.sub(lambda match: (path.parent / match[1]).read_text("utf-8"), text)

"""Write an instructor's files safely: whole or not at all, and out of git's sight."""

import csv
import io
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from course_lm.errors import CourseError

FORMULA_SIGNS = ("=", "+", "-", "@")
IGNORE_ALL = "# Written by course-lm: answers and marks stay out of git.\n*\n"


def claim_folder(folder: Path) -> None:
    """Make a folder that git ignores. Refuse one that holds someone's other files."""
    marker = folder / ".gitignore"
    if marker.is_file() and marker.read_bytes() == IGNORE_ALL.encode():
        return
    if folder.is_file() or (folder.is_dir() and any(folder.iterdir())):
        ours = (folder / "key.json").is_file() or (folder / "gradebook.csv").is_file()
        if not ours or marker.exists():
            raise CourseError(f"{folder} holds other files. Give --out a new or empty folder.")
    write_whole(marker, IGNORE_ALL)


def write_whole(path: Path, text: str, mode: int = 0o666) -> None:
    """Write beside the target and then rename, so that an interruption leaves no half file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}.part")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(text.encode(errors="replace"))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    buffer = io.StringIO()
    csv.writer(buffer).writerows([as_cell(value) for value in row] for row in [header, *rows])
    text = buffer.getvalue()
    write_whole(
        path, text if text.isascii() else "\ufeff" + text
    )  # the mark tells Excel it is UTF-8


def as_cell(value: object) -> str:
    """Keep a spreadsheet from running text as a formula."""
    if not isinstance(value, str):
        return "" if value is None else f"{value:g}"
    text = value.replace("\0", " ").replace("\r", "").strip()
    return "'" + text if text.startswith(FORMULA_SIGNS) else text


def as_typed(cell: str) -> str:
    """Undo ``as_cell``."""
    return cell.removeprefix("'") if cell[1:].startswith(FORMULA_SIGNS) else cell

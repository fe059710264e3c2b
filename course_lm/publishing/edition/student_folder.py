"""Copy the course's notebooks into a folder for a student to work in. Nothing is overwritten."""

import itertools
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from course_lm.errors import CourseError
from course_lm.files import write_whole
from course_lm.publishing.edition.edition import Edition
from course_lm.publishing.releases.record import fingerprint
from course_lm.teaching.notebook.cells import Notebook, as_text

RECORD = ".course-lm-started.json"
"""Holds a digest of each file as the student was last given it."""


@dataclass
class Outcome:
    copied: int = 0
    kept: int = 0
    changed: dict[str, str] = field(default_factory=dict)
    """Each file that the course has changed, and the name of its new version."""
    in_doubt: dict[str, str] = field(default_factory=dict)
    """The same, where no record says whether the course or the student made the change."""


def students_files(edition: Edition, notebooks: Mapping[Path, Notebook]) -> dict[str, bytes]:
    """Return the files by their names within ``book``."""
    book, files = edition.course.book, {}
    for page in list(edition.course.pages)[1:]:  # all but the front page
        if not page.is_relative_to(book) or page.is_relative_to(book / "instructors"):
            continue
        if page in notebooks:
            files[edition.course.relative(page)] = as_text(notebooks[page]).encode()
        elif "```{" not in (text := edition.page_text(page)):  # or only the site can show it
            files[edition.course.relative(page)] = text.encode()
    files |= {name: p.read_bytes() for name, p in edition.files.items() if p.is_relative_to(book)}
    return {name.removeprefix("book/"): content for name, content in files.items()}


def start(files: Mapping[str, bytes], folder: Path) -> Outcome:
    given, outcome = read_record(folder), Outcome()
    for name, content in files.items():
        target, last, given[name] = folder / name, given.get(name), version_of(name, content)
        if not target.exists():
            write_whole(target, content)
            outcome.copied += 1
        elif given[name] in (last, version_of(name, target.read_bytes())):
            outcome.kept += 1
        else:
            new = write_beside(target, content).relative_to(folder).as_posix()
            (outcome.changed if last else outcome.in_doubt)[name] = new
    write_whole(folder / RECORD, json.dumps({"format": 1, "files": given}, indent=1))
    return outcome


def read_record(folder: Path) -> dict[str, str]:
    try:
        return dict(json.loads((folder / RECORD).read_bytes())["files"])
    except (OSError, ValueError, LookupError, TypeError):
        return {}


def version_of(name: str, content: bytes) -> str:
    try:
        return fingerprint(name, content, with_exercises=True)
    except CourseError:  # a damaged notebook is like no other
        return ""


def write_beside(path: Path, content: bytes) -> Path:
    endings = itertools.chain(["new"], (f"new {number}" for number in itertools.count(2)))
    names = (path.with_stem(f"{path.stem} ({ending})") for ending in endings)
    new = next(name for name in names if not name.exists() or name.read_bytes() == content)
    write_whole(new, content)
    return new

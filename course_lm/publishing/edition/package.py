"""The package that a course gives its students: the module, and what the site shows."""

import re
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from urllib.parse import quote

import yaml

from course_lm.publishing.edition.edition import Edition
from course_lm.publishing.releases.new_course import ready_files
from course_lm.publishing.releases.wheel import pack_wheel
from course_lm.teaching.notebook.cells import REQUIREMENTS, Notebook, as_text

IMPORTS_AN_ELECTIVE = re.compile(r"^\s*(?:from|import) +(?:sklearn|statsmodels)\b", re.MULTILINE)


def students_wheel(edition: Edition, notebooks: Mapping[Path, Notebook]) -> tuple[str, bytes]:
    """Files are chosen one by one, so that nothing else in the course's folder can get in."""
    course = edition.course
    files = settings_files(edition) | edition.exercise_files
    for page in course.pages:
        text = as_text(notebooks[page]) if page in notebooks else edition.page_text(page)
        files[course.relative(page)] = text.encode()
    cards = [path.with_suffix(".md") for path in edition.datasets.values()]
    paths = edition.files | {f"datasets/{card.name}": card for card in cards if card.exists()}
    if edition.is_the_whole_book:  # its guide's commands must work, new-course among them
        stored = [*course.pages, course.root / "_config.yml", course.root / "_toc.yml"]
        paths |= {course.relative(path): path for path in [*stored, *ready_files()]}
    return pack_wheel(files | {name: path.read_bytes() for name, path in paths.items()})


def settings_files(edition: Edition) -> dict[str, bytes]:
    settings: dict[str, object] = asdict(edition.settings) | {"without_solutions": []}
    config = edition.course.config | {"title": settings.pop("title"), "course": settings}
    return {
        "_config.yml": yaml.safe_dump(config).encode(),
        "_toc.yml": yaml.safe_dump(edition.course.toc).encode(),
    }


def wheel_path(name: str) -> str:
    return f"{REQUIREMENTS.rpartition('/')[0]}/{name}"


def requirements(edition: Edition, wheel: str) -> str:
    """The extra is large, so students get it only if a notebook of their course imports it."""
    needs_electives = any(
        cell["cell_type"] == "code" and IMPORTS_AN_ELECTIVE.search(cell["source"])
        for path in edition.notebooks
        for cell in edition.with_exercises(path)["cells"]
    )
    name = "course-lm[electives]" if needs_electives else "course-lm"
    return f"{name} @ {edition.settings.address}/{quote(wheel_path(wheel))}\n"

"""The package that a course gives its students: the module, and what the site shows."""

import re
from dataclasses import asdict
from pathlib import Path
from urllib.parse import quote

import yaml

from course_lm.course.sources import read_notebook_json
from course_lm.files import write_whole
from course_lm.publishing.edition.edition import Edition
from course_lm.publishing.edition.withholding import students_source
from course_lm.publishing.releases.wheel import pack_wheel
from course_lm.teaching.notebook.cells import REQUIREMENTS, Notebook, as_text

IMPORTS_AN_ELECTIVE = re.compile(r"^\s*(?:from|import) +(?:sklearn|statsmodels)\b", re.MULTILINE)


def students_wheel(edition: Edition, notebooks: dict[Path, Notebook]) -> tuple[str, bytes]:
    """Files are chosen one by one, so that nothing else in the course's folder can get in."""
    course, files = edition.course, {}
    for page in course.pages:
        text = as_text(notebooks[page]) if page in notebooks else edition.page_text(page)
        files[course.relative(page)] = text.encode()
        files |= {course.relative(path): path.read_bytes() for path in edition.files_named_in(page)}
    for table in course.datasets.values():
        for path in filter(Path.exists, (table, table.with_suffix(".md"))):
            files[f"datasets/{path.name}"] = path.read_bytes()
    for file in {each.file for each in edition.catalogue.listings.values() if each.is_published}:
        files[f"book/exercises/{file.name}"] = students_source(file, edition.withheld).encode()
    settings: dict[str, object] = asdict(edition.settings) | {"without_solutions": []}
    config = course.config | {"title": settings.pop("title"), "course": settings}
    files["_config.yml"] = yaml.safe_dump(config).encode()
    files["_toc.yml"] = yaml.safe_dump(course.toc).encode()
    return pack_wheel(files)


def wheel_path(name: str) -> str:
    return f"{REQUIREMENTS.rpartition('/')[0]}/{name}"


def requirement(edition: Edition) -> str:
    """The extra is large, so students get it only if a notebook of their course imports it."""
    needs_electives = any(
        cell["cell_type"] == "code" and IMPORTS_AN_ELECTIVE.search(cell["source"])
        for path in edition.notebooks
        for cell in read_notebook_json(path)["cells"]
    )
    return "course-lm[electives]" if needs_electives else "course-lm"


def write_package(edition: Edition, name: str, wheel: bytes, site: Path) -> None:
    write_whole(site / wheel_path(name), wheel)
    if address := edition.settings.address:
        url = f"{address}/{quote(wheel_path(name))}"
        write_whole(site / REQUIREMENTS, f"{requirement(edition)} @ {url}\n")
    if edition.settings.repository:  # the workflow then keeps the students' notebooks there
        write_whole(site / wheel_path("hosted.txt"), edition.settings.repository)

"""The files that a page offers to save: where they stand on the site, and the links to them."""

import json
import re
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote

from course_lm.course.folder import Course
from course_lm.course.sources import source_of
from course_lm.publishing.edition.blocks import BLOCK, literally
from course_lm.publishing.edition.edition import Edition
from course_lm.publishing.markup import TEMPLATES
from course_lm.teaching.notebook.cells import Notebook, as_text


def link_from(page: Path, course: Course, place: str) -> str:
    """Return the link from a page to a place that is named from the site's root."""
    return "../" * course.relative(page).count("/") + quote(place)


def data_set_link(file: Path, page: Path, course: Course) -> dict[str, str]:
    return {f"Download {file.name}": link_from(page, course, f"datasets/{file.name}")}


def with_data_links(text: str, page: Path, edition: Edition) -> str:
    """On a page of data cards, put each data set's download under its card's first line."""
    if not any(block[1] == "data cards" for block in BLOCK.finditer(source_of(page))):
        return text
    for name, file in edition.datasets.items():
        card = file.with_suffix(".md")
        written = card.read_text("utf-8-sig") if card.is_file() else literally(name)
        title = written.strip().partition("\n")[0].lstrip("# ")
        if found := re.search(rf"(?m)^(#+ +)?{re.escape(title)}$", text):
            links = data_set_link(file, page, edition.course)
            row = TEMPLATES.get_template("links.html").render(downloads=links, others={})
            text = f"{text[: found.end()]}\n\n{row}\n{text[found.end() :]}"
    return text


def download_files(edition: Edition, notebooks: Mapping[Path, Notebook]) -> dict[str, bytes]:
    """Return the data sets, the students' notebooks, and the files that those need."""
    files: dict[str, bytes] = {}
    for file in edition.datasets.values():
        files |= download(f"datasets/{file.name}", file.read_bytes())
    for name in set().union(*edition.linked.values()):  # Sphinx follows no link written in HTML
        files[name] = edition.shareable[name].read_bytes()
    for page, notebook in notebooks.items():
        files |= download(f"_sources/{edition.course.relative(page)}", as_text(notebook).encode())
        for name in edition.files_of(page):
            files |= download(f"_sources/{name}", edition.shareable[name].read_bytes())
    return files


def download(name: str, content: bytes) -> dict[str, bytes]:
    """From disk a browser ignores a link's ``download``, so the page saves a copy from a script."""
    return {name: content, f"{name}.js": as_script(b64encode(content).decode())}


def as_script(value: Any) -> bytes:
    """A page opened from disk may fetch nothing, but it may load a script. See study-files.js."""
    return f"document.currentScript.value = {json.dumps(value)};\n".encode()

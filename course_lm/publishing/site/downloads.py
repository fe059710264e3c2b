"""The files that a page offers to save: where they stand on the site, and the links to them."""

import json
import re
from base64 import b64encode
from pathlib import Path
from typing import Any
from urllib.parse import quote

from course_lm.course.folder import Course
from course_lm.course.sources import source_of
from course_lm.files import write_whole
from course_lm.publishing.edition.blocks import BLOCK, literally
from course_lm.publishing.edition.edition import Edition
from course_lm.publishing.markup import TEMPLATES


def link_from(page: Path, course: Course, place: str) -> str:
    """Return the link from a page to a place that is named from the site's root."""
    return "../" * course.relative(page).count("/") + quote(place)


def data_set_link(file: Path, page: Path, course: Course) -> dict[str, str]:
    return {f"Download {file.name}": link_from(page, course, f"datasets/{file.name}")}


def with_data_links(text: str, page: Path, course: Course) -> str:
    """On a page of data cards, put each data set's download under its card's first line."""
    if not any(block[1] == "data cards" for block in BLOCK.finditer(source_of(page))):
        return text
    for name, file in course.datasets.items():
        card = file.with_suffix(".md")
        written = card.read_text("utf-8-sig") if card.is_file() else literally(name)
        title = written.strip().partition("\n")[0].lstrip("# ")
        if found := re.search(rf"(?m)^(#+ +)?{re.escape(title)}$", text):
            links = data_set_link(file, page, course)
            row = TEMPLATES.get_template("links.html").render(downloads=links, others={})
            text = f"{text[: found.end()]}\n\n{row}\n{text[found.end() :]}"
    return text


def write_downloads(edition: Edition, site: Path) -> None:
    """Write the data sets, and make the site's notebooks and their files ready to save."""
    course = edition.course
    for file in course.datasets.values():
        write_download(site / "datasets" / file.name, file.read_bytes())
    named = {file for page in edition.notebooks for file in edition.files_named_in(page)}
    for file in {*edition.notebooks, *named}:
        path = site / "_sources" / course.relative(file)
        write_download(path, path.read_bytes())


def write_download(path: Path, content: bytes) -> None:
    """From disk a browser ignores a link's ``download``, so the page saves a copy from a script."""
    write_whole(path, content)
    write_as_script(path.with_name(f"{path.name}.js"), b64encode(content).decode())


def write_as_script(path: Path, value: Any) -> None:
    """A page opened from disk may fetch nothing, but it may load a script. See study-files.js."""
    write_whole(path, f"document.currentScript.value = {json.dumps(value)};\n")

"""List the site's sections for the search page, where lunr.js indexes them.

The list is read from the finished pages, so it cannot hold what they do not. It is written as a
script, because a page opened from disk may not fetch a file.
"""

import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bs4 import Tag

from course_lm.publishing.sphinx.built import BuiltPage
from course_lm.publishing.sphinx.glossary import Term
from course_lm.publishing.third_party import packaged

PASSAGES = {"p", "pre", "tr", "dt"}
UNLISTED = {"details", "form", "script", "style", "h1", "h2", "h3", "h4", "h5", "h6"}
UNLISTED_CLASSES = {"cell_output", "course-links", "course-marks", "course-starter", "headerlink"}
EXERCISE_NUMBER = re.compile(r"\d+\.\d+(?= )")


def write_search(pages: list[BuiltPage], terms: list[Term], static: Path) -> None:
    sections = [section for page in pages for section in sections_of(page)]
    by_address = {section["address"]: section for section in sections}
    for term in terms:
        if term.taught_at in by_address:
            by_address[term.taught_at]["names"] += term.names
    listing = json.dumps(sections, ensure_ascii=False, separators=(",", ":"))
    (static / "sections.js").write_text(f"window.courseSections = {listing};\n", "utf-8")
    shutil.copyfile(packaged("mkdocs", "lunr.js"), static / "lunr.js")


def sections_of(page: BuiltPage) -> Iterator[dict[str, Any]]:
    """A section's ``names`` are the searches for which it comes first."""
    headings = page.article.select("section[id] > :is(h1, h2, h3, h4, h5, h6)")
    for heading in headings:
        section, title = heading.find_parents("section")[0], words_of(heading).removesuffix("#")
        yield {
            "address": page.address("" if heading is headings[0] else f"#{section['id']}"),
            "page": words_of(headings[0]).removesuffix("#"),
            "title": title,
            "names": EXERCISE_NUMBER.findall(title)[:1] if title[:1].isdigit() else [],
            "passages": list(filter(None, passages_in(section))),
        }


def passages_in(parent: Tag) -> Iterator[str]:
    """Leave out outputs, the sections within, and folds, whose answers a hit would give away."""
    for tag in parent.find_all(recursive=False):
        classes = set(tag.get_attribute_list("class"))
        if tag.name == "section" or tag.name in UNLISTED or classes & UNLISTED_CLASSES:
            continue
        if tag.name == "tr":
            yield " · ".join(filter(None, map(words_of, tag.select("td"))))
        elif tag.name in PASSAGES:
            yield words_of(tag).removesuffix("#")
        else:
            yield from passages_in(tag)


def words_of(tag: Tag) -> str:
    return " ".join(tag.get_text().split())

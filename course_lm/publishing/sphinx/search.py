"""List the site's sections for the search page, where lunr.js indexes them.

The list is read from the pages, so it cannot hold what they do not. It is written as a script,
because a page opened from disk may not fetch a file.
"""

import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx

from course_lm.files import write_whole
from course_lm.publishing.third_party import packaged

PASSAGES = (nodes.paragraph, nodes.literal_block, nodes.term, addnodes.desc_signature)
EXERCISE_NUMBER = re.compile(r"\d+\.\d+(?= )")


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", replace_sphinx_search)
    app.connect("doctree-read", note_sections)
    app.connect("html-collect-pages", search_page)
    app.connect("html-page-context", add_scripts, priority=100)


def replace_sphinx_search(app: Any) -> None:
    app.builder.search = False


def add_scripts(app: Sphinx, page: str, *_: object) -> None:
    if page == "search":
        for name in ("lunr.js", "sections.js", "search.js"):
            app.add_js_file(name, loading_method="defer")


def note_sections(app: Any, doctree: nodes.document) -> None:
    app.env.metadata[app.env.docname]["course_sections"] = [
        (section["ids"][0], words_of(section[0]), list(filter(None, passages_in(section))))
        for section in doctree.findall(nodes.section)
    ]


def passages_in(parent: nodes.Element) -> Iterator[str]:
    """Leave out outputs, the sections within, and folds, whose answers a hit would give away."""
    for node in parent.children:
        if not isinstance(node, nodes.Element) or isinstance(node, nodes.section | nodes.thead):
            continue
        if "fold" in node or node.get("hide_mode") or "cell_output" in node["classes"]:
            continue
        if isinstance(node, nodes.row):
            yield " · ".join(filter(None, map(words_of, node.children)))
        elif isinstance(node, PASSAGES):
            yield words_of(node)
        else:
            yield from passages_in(node)


def words_of(node: nodes.Node) -> str:
    def spelt(text: nodes.Text) -> str:
        if isinstance(text.parent, nodes.raw):
            return " "
        return rf"\({text.astext()}\)" if isinstance(text.parent, nodes.math) else text.astext()

    return " ".join("".join(map(spelt, node.findall(nodes.Text))).split())


def search_page(app: Any) -> Iterator[tuple[str, dict[str, Any], str]]:
    sections = [each for page in app.env.collect_relations() for each in sections_of(app, page)]
    by_address = {section["address"]: section for section in sections}
    for term in app.env.course_terms:
        if term.taught_at in by_address:
            by_address[term.taught_at]["names"] += term.names
    static = Path(app.outdir, "_static")
    listing = json.dumps(sections, ensure_ascii=False, separators=(",", ":"))
    write_whole(static / "sections.js", f"window.courseSections = {listing};\n")
    shutil.copyfile(packaged("mkdocs", "lunr.js"), static / "lunr.js")
    yield "search", {}, "search.html"


def sections_of(app: Any, page: str) -> Iterator[dict[str, Any]]:
    """A section's ``names`` are the searches for which it comes first."""
    sections = app.env.metadata[page].get("course_sections", [])
    for place, (anchor, title, passages) in enumerate(sections):
        number = EXERCISE_NUMBER.match(title)
        yield {
            "address": app.builder.get_target_uri(page) + (f"#{anchor}" if place else ""),
            "page": sections[0][1],
            "title": title,
            "names": [number[0]] if number else [],
            "passages": passages,
        }

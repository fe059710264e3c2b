"""Finish the pages that Sphinx has written: search, glossary terms, the look and the weight."""

import re
from pathlib import Path
from urllib.parse import quote

from course_lm.course.folder import Course
from course_lm.publishing.sphinx.built import BuiltPage
from course_lm.publishing.sphinx.glossary import mark_terms, read_terms
from course_lm.publishing.sphinx.outputs import drop_unused_scripts, load_when_reached
from course_lm.publishing.sphinx.search import write_search
from course_lm.publishing.sphinx.tables import tidy_tables

SEARCH_SCRIPTS = ("lunr.js", "sections.js", "search.js", "maths.js", "mathjax/startup.js")
FOLDS = {"source": "the code", "outputs": "the output", "content": "the code and its output"}
SHORT_CODE = 16
"""Code of up to this many characters is never broken."""
JOINTS = re.compile(r"(?<=\()(?!\))|(?<=::)|(?<=[)\]])(?=[.\[$])|(?<=\w{5})(?=\.\w{5})")
"""Where a long call may break: after ``(`` or ``::``, and before a method or an index."""


def finish_pages(course: Course, site: Path, pdf: str | None) -> None:
    drop_unused_scripts(site)
    pages = {p: BuiltPage(site, course.relative(p.with_suffix(".html"))) for p in course.pages}
    terms = [t for path, page in pages.items() if path.stem == "glossary" for t in read_terms(page)]
    write_search(list(pages.values()), terms, site / "_static")
    add_search_scripts(site / "search.html")
    for chapter in course.chapters:
        mark_terms(pages[chapter.path], terms)
    lay_out_front(next(iter(pages.values())), pdf)
    for page in pages.values():
        set_apart(page)
        name_folds(page)
        wrap_printed_sentences(page)
        tidy_tables(page.article)
        break_code_at_joints(page)
        load_when_reached(page)
        page.save()


def add_search_scripts(page: Path) -> None:
    scripts = "".join(f'<script defer src="_static/{name}"></script>' for name in SEARCH_SCRIPTS)
    page.write_text(page.read_text("utf-8").replace("</head>", f"{scripts}</head>", 1), "utf-8")


def set_apart(page: BuiltPage) -> None:
    """The notebooks are plain Markdown, so these parts are known by their first words."""
    for opening in page.article.select("p > strong:first-child"):
        paragraph, words = opening.find_parents("p")[0], opening.get_text()
        if words == "Key idea." and (quotation := paragraph.find_parent("blockquote")):
            quotation["class"] = "course-key-idea"
        elif words == "Quick check." and (answer := paragraph.find_next_sibling("details")):
            box = paragraph.wrap(page.tag("div", class_="course-quick-check"))
            while answer.parent is not box and box.next_sibling is not None:
                box.append(box.next_sibling)


def name_folds(page: BuiltPage) -> None:
    """Say "Show the code" where MyST-NB says "Show code cell source"."""
    for title in page.article.select("details.hide > summary > p"):
        verb, _, kind = title.get_text().partition(" code cell ")
        if kind in FOLDS:
            title.string = f"{verb} {FOLDS[kind]}"
            del title.find_parents("summary")[0]["aria-label"]


def wrap_printed_sentences(page: BuiltPage) -> None:
    """Printed columns, known by their runs of spaces, scroll on a phone. Sentences need not."""
    for printed in page.article.select(".output.stream pre"):
        if not any("  " in line and len(line) > 40 for line in printed.get_text().splitlines()):
            printed["class"] = "course-sentences"


def break_code_at_joints(page: BuiltPage) -> None:
    """A table's code breaks only between its ``pre`` parts, so a long call is given more."""
    for code in page.article.select("code.literal"):
        if len(code.get_text()) <= SHORT_CODE:
            code["class"] = " ".join([*code.get_attribute_list("class"), "course-whole"])
    for word in page.article.select("td code .pre"):
        if len(word.get_text()) > SHORT_CODE:
            parts = [page.tag("span", part, class_="pre") for part in JOINTS.split(word.get_text())]
            word.replace_with(*parts)
            for part in parts[1:]:
                part.insert_before(page.soup.new_tag("wbr"))


def lay_out_front(page: BuiltPage, pdf: str | None) -> None:
    """Make a card of each part of the contents: a caption in bold, and then a list of links."""
    page.article["class"] = "bd-article course-front"
    for chapters in page.article.select("p:has(> strong:only-child) + ul:has(a.internal)"):
        caption = chapters.find_previous_siblings("p")[0]
        if caption.get_text() == caption.select("strong")[0].get_text():
            caption.wrap(page.tag("div", class_="course-part")).append(chapters)
    if pdf:
        row = page.article.select_one("h1 + .course-links") or page.tag("p", class_="course-links")
        row.append(page.tag("a", "The whole book as a PDF", href=page.root + quote(pdf)))
        page.article.select("h1")[0].insert_after(row)

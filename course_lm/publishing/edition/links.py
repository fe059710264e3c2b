"""Make links follow the contents: new numbers, new file names, and words for what was dropped."""

import os
import re
from pathlib import Path
from urllib.parse import quote, unquote

from course_lm.course.chapters import Chapter
from course_lm.course.folder import INSTALLED, PAGE_SUFFIXES, Course
from course_lm.publishing.edition.labels import numbered_label

CODE = r"```.*?```|`[^`\n]+`"
LINK = re.compile(
    rf"""{CODE}  # is matched only to be left alone
    | (?P<opening>\ \()? (?<!!) \[(?P<label>[^\[\]]*)\]
      \( (?P<file>[^()\s#:]+) (?P<anchor>\#[^()\s]*)? (?P<tooltip>\ +"[^"\n]*")? \)
      (?(opening)(?P<closing>\))?)""",
    re.DOTALL | re.VERBOSE,
)
"""A link to a file, and the brackets around it if it is an aside by itself."""
BEFORE_A_SENTENCE = re.compile(r"(?:\A|[.?!][)*]*\s+|\n\n|(?:\A|\n)(?:[-*]|\d+\.) )[(*]*\Z")
NEEDS = re.compile(r"^\*\*You need:\*\*.*", re.MULTILINE)
Link = re.Match[str]


def follow_contents(markdown: str, page: Path, course: Course) -> str:
    return LINK.sub(lambda link: rewritten(link, page, course), markdown)


def rewritten(link: Link, page: Path, course: Course) -> str:
    if not link["file"]:
        return link[0]
    target = target_of(link, page)
    chapter = chapter_at(target, course)
    if chapter and chapter.number:
        text = link_to_chapter(link, chapter, page)
    elif chapter:
        text = words_for_dropped(link, chapter)
    elif is_dropped_page(target, course):
        text = link["label"]
    else:
        return link[0]
    return f"{link['opening'] or ''}{text}{link['closing'] or ''}" if text else ""


def link_to_chapter(link: Link, chapter: Chapter, page: Path) -> str:
    numbered = numbered_label(link["label"], target_of(link, page))
    label = numbered.for_chapter(chapter) if numbered else link["label"]
    address = relative_link(chapter.path, page) + (link["anchor"] or "")
    return f"[{label}]({address}{link['tooltip'] or ''})"


def words_for_dropped(link: Link, chapter: Chapter) -> str:
    """An aside that only pointed to the chapter goes, with its brackets."""
    numbered = numbered_label(link["label"], target_of(link, chapter.path))
    if not numbered:
        return link["label"]
    if link["closing"]:
        return ""
    if not numbered.word:
        return "not in this course"
    before = link.string[: link.start("label") - 1]
    article = "The" if BEFORE_A_SENTENCE.search(before[-20:]) else "the"
    return f"{article} chapter “{chapter.title}” (not in this course)"


def target_of(link: Link, page: Path) -> Path:
    return Path(os.path.normpath(page.parent / unquote(link["file"])))


def relative_link(target: Path, page: Path) -> str:
    return quote(Path(os.path.relpath(target, page.parent)).as_posix())


def chapter_at(target: Path, course: Course) -> Chapter | None:
    """A link may use a chapter's present file, or the name that the file had at first."""
    for chapter in course.every_chapter:
        if chapter.path == target:
            return chapter
    if target.parent.name != "chapters" or target.suffix not in ("", *PAGE_SUFFIXES):
        return None
    return next((each for each in course.every_chapter if each.name == target.stem), None)


def is_dropped_page(target: Path, course: Course) -> bool:
    """A page that never existed is a typing mistake, and is left for the build to refuse."""
    if target.suffix not in PAGE_SUFFIXES or target in course.pages:
        return False
    is_inside = target.is_relative_to(course.root)
    return target.is_file() or (is_inside and (INSTALLED / course.relative(target)).is_file())


def chapters_needed(markdown: str, page: Path, course: Course) -> list[Chapter]:
    """Return the chapters that are linked from the line that starts with **You need:**."""
    links = (link for line in NEEDS.findall(markdown) for link in LINK.finditer(line))
    found = (chapter_at(target_of(link, page), course) for link in links if link["file"])
    return list(filter(None, found))

"""Make links follow the contents: new numbers, new file names, and words for what was dropped."""

import os
import re
from pathlib import Path
from urllib.parse import quote, unquote

from course_lm.course.chapters import Chapter
from course_lm.course.folder import INSTALLED, PAGE_SUFFIXES, Course

LINK = re.compile(
    r"```.*?```|`[^`\n]+`"  # code is left alone
    r"|(?P<open> \()?(?<!!)\[(?P<label>[^\[\]]*)\]\((?P<file>[^()\s#:]+)(?P<anchor>#[^()\s]*)?\)"
    r"(?(open)(?P<close>\))?)",
    re.DOTALL,
)
NUMBERED = re.compile(r"(?P<word>[Cc]hapter\s)?\d+(?P<title>, .+)?", re.DOTALL)
STARTS_A_SENTENCE = re.compile(r"(?:\A|[.?!][)*]*\s+|\n\n|(?:\A|\n)(?:[-*]|\d+\.) )[(*]*\Z")
NEEDS = re.compile(r"^\*\*You need:\*\*.*", re.MULTILINE)


def follow_contents(markdown: str, page: Path, course: Course) -> str:
    def rewrite(link: re.Match[str]) -> str:
        if not link["file"]:
            return link[0]
        label, target = link["label"], target_of(link, page)
        chapter, numbered = chapter_at(target, course), NUMBERED.fullmatch(link["label"])
        if chapter and chapter.number:
            if numbered:
                title = f", {chapter.title}" if numbered["title"] else ""
                label = f"{numbered['word'] or ''}{chapter.number}{title}"
            text = f"[{label}]({relative_link(chapter.path, page)}{link['anchor'] or ''})"
        elif chapter and numbered and link["close"]:
            return ""  # an aside that only pointed there
        elif chapter and numbered and numbered["word"]:
            is_first = STARTS_A_SENTENCE.search(markdown[: link.start("label") - 1][-20:])
            text = f"{'The' if is_first else 'the'} chapter “{chapter.title}” (not in this course)"
        elif chapter and numbered:
            text = "not in this course"
        elif chapter or is_dropped_page(target, course):
            text = label
        else:
            return link[0]
        return f"{link['open'] or ''}{text}{link['close'] or ''}"

    return LINK.sub(rewrite, markdown)


def target_of(link: re.Match[str], page: Path) -> Path:
    return Path(os.path.normpath(page.parent / unquote(link["file"])))


def relative_link(target: Path, page: Path) -> str:
    return quote(Path(os.path.relpath(target, page.parent)).as_posix())


def chapter_at(target: Path, course: Course) -> Chapter | None:
    """A link may use a chapter's present file, or the name that the file had at first."""
    by_path = (chapter for chapter in course.every_chapter if chapter.path == target)
    by_name = (
        chapter
        for chapter in course.every_chapter
        if chapter.name == target.stem and target.parent.name == "chapters"
    )
    return next(by_path, None) or next(by_name, None)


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

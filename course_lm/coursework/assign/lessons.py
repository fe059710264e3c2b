"""Where in the course an exercise is taught, so that a report can link to it."""

import re
import unicodedata
from urllib.parse import quote

from course_lm.course.folder import Course
from course_lm.course.settings import settings_of
from course_lm.coursework.store.key import Lesson
from course_lm.teaching.exercises.catalogue import Listing


def lesson_for(course: Course, listing: Listing) -> Lesson | None:
    """Link to the published site, or else to the built one, or else to the chapter's file."""
    chapter, section = listing.chapter, listing.exercise.section
    if chapter is None or chapter.number is None:
        return None
    name = f"Chapter {chapter.number}, {chapter.title}" + (f": {section}" if section else "")
    page = course.relative(chapter.path.with_suffix(".html"))
    built = course.root / "_build" / "html" / page
    if address := settings_of(course).address:
        return Lesson(name, f"{address}/{quote(page)}#{anchor(section)}")
    if built.is_file():
        return Lesson(name, f"{built.as_uri()}#{anchor(section)}")
    return Lesson(name, chapter.path.as_uri())


def anchor(heading: str) -> str:
    """Return the id that Sphinx gives to a section."""
    letters = unicodedata.normalize("NFKD", heading.lower()).encode("ascii", "ignore").decode()
    return re.sub(r"^[-0-9]+|-+$", "", re.sub(r"[^a-z0-9]+", "-", letters))

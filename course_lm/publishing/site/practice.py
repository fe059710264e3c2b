"""Write what the pages load only when a student asks: data, new numbers, the course's outline."""

import shutil
from pathlib import Path
from urllib.parse import quote

from course_lm.course.folder import PACKAGE
from course_lm.files import files_under
from course_lm.publishing.cache import kept, software
from course_lm.publishing.edition.edition import Edition
from course_lm.publishing.site.downloads import write_as_script, write_download
from course_lm.publishing.site.exercise_blocks import ExerciseBlock, as_csv


def write_practice(edition: Edition, cache: Path, site: Path) -> None:
    """Drawing every exercise's new numbers is slow, so it is done only after a change to one."""
    course = edition.course
    named = (file for page in edition.notebooks for file in edition.files_named_in(page))
    files = [*files_under(course.book / "exercises"), *course.datasets.values(), *named]
    choices = [course.chapters, edition.settings.title, sorted(edition.withheld)]
    with kept(cache, [software(PACKAGE), *files, *course.exercise_files, *choices]) as is_current:
        if not is_current:
            draw_practice(edition, cache)
        shutil.copytree(cache, site)


def draw_practice(edition: Edition, site: Path) -> None:
    course, outline = edition.course, []
    for chapter in course.chapters:
        listings = edition.catalogue.of_chapter(chapter.path) * (chapter.path.suffix == ".ipynb")
        blocks = [ExerciseBlock(listing, edition) for listing in listings]
        for block in blocks:
            if block.practice.given_columns:
                write_download(site / block.csv_place, as_csv(block.practice).encode())
            if block.has_versions:
                write_as_script(site / block.versions_place, block.versions())
        if exercises := [block.entry for block in blocks if block.has_box]:
            page = quote(course.relative(chapter.path.with_suffix(".html")))
            title = f"{chapter.number}. {chapter.title}"
            outline.append({"title": title, "page": page, "exercises": exercises})
    whole = {"course": edition.settings.title, "chapters": outline}
    write_as_script(site / "practice" / "outline.js", whole)

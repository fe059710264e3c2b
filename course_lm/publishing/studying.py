"""Write what the pages load only when a student asks: data, new numbers, the course's outline."""

from pathlib import Path
from urllib.parse import quote

from course_lm.publishing.downloads import write_as_script, write_download, write_downloads
from course_lm.publishing.edition import Edition
from course_lm.publishing.exercise_blocks import ExerciseBlock, as_csv


def write_study_files(edition: Edition, site: Path) -> None:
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
    write_downloads(edition, site)

"""The course as its students get it: on the site, in a download, and in their installed copy."""

import copy
import os
import re
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from urllib.parse import unquote

from course_lm.course.folder import PAGE_SUFFIXES, TABLE_SUFFIXES, Course
from course_lm.course.settings import settings_of
from course_lm.course.sources import read_notebook_json, source_of
from course_lm.errors import CourseError, list_some, suggest
from course_lm.files import files_under
from course_lm.publishing.edition.blocks import fill_blocks
from course_lm.publishing.edition.links import chapters_needed, follow_contents
from course_lm.teaching.exercises.catalogue import Catalogue
from course_lm.teaching.notebook.cells import Notebook, code_cell, install_lines, practice_cells

NAMED = re.compile(r""""([^"\n]+)"|'([^'\n]+)'|\]\(([^()\s]+)\)|^(?:from|import) (\w+)""", re.M)
"""The ways in which a page can name a file: in quotes, in a link, or in an import."""
NOT_FOR_STUDENTS = ("exercises", "assignments")


class Edition:
    def __init__(self, course: Course, solutions: bool = True) -> None:
        self.course, self.settings, self.solutions = course, settings_of(course), solutions
        self.catalogue = Catalogue(course)
        self.files_named_in = cache(self.find_files_named_in)

    @cached_property
    def withheld(self) -> set[str]:
        """The ids of the exercises whose solutions stay with the instructor."""
        chosen, known = set(self.settings.without_solutions), self.catalogue.listings
        for name in sorted(chosen - known.keys() - {"all"}):
            raise CourseError(
                f"In _config.yml, without_solutions has {name!r}, which is no exercise's id. "
                + suggest(name, known)
            )
        return set(known) if "all" in chosen or not self.solutions else chosen

    @property
    def notebooks(self) -> list[Path]:
        return [path for path in self.course.pages if path.suffix == ".ipynb"]

    def with_exercises(self, path: Path) -> Notebook:
        """Read a notebook, and write its exercises afresh from the bank."""
        notebook, listings = read_notebook_json(path), self.catalogue.of_chapter(path)
        held = {cell["metadata"].get("exercise") for cell in notebook["cells"]} - {None, ""}
        if not listings and (lost := held - self.placed_elsewhere()):
            raise CourseError(
                f"{path.name} has the exercises {list_some(sorted(lost), 3)}, but no file in "
                f"book/exercises belongs to it. Name their file {path.stem}.py. Or, to go without "
                "them, delete their cells from the notebook."
            )
        cells = [cell for cell in notebook["cells"] if "exercise" not in cell["metadata"]]
        has_clm = any("import course_lm as clm" in cell["source"] for cell in cells)
        return notebook | {"cells": cells + practice_cells(listings, needs_import=not has_clm)}

    def placed_elsewhere(self) -> set[str]:
        """A notebook that was copied from another chapter still has that chapter's exercises."""
        return {name for name, each in self.catalogue.listings.items() if each.number}

    def text(self, markdown: str, page: Path) -> str:
        return follow_contents(fill_blocks(markdown, page, self.course), page, self.course)

    def for_students(self, notebook: Notebook, page: Path) -> Notebook:
        """Return a copy whose text follows the contents, and that can install what it needs."""
        notebook = copy.deepcopy(notebook)
        cells = notebook["cells"] = [c for c in notebook["cells"] if c["id"] != "course-install"]
        for cell in cells:
            if cell["cell_type"] == "markdown":
                cell["source"] = self.text(cell["source"], page)
        code = [position for position, cell in enumerate(cells) if cell["cell_type"] == "code"]
        if code and (lines := install_lines(self.settings.address)):
            cells.insert(code[0], code_cell("course-install", lines.strip(), tags=["remove-cell"]))
        return notebook

    def page_text(self, page: Path) -> str:
        """Return a page that is not a notebook."""
        return self.text(source_of(page), page)

    def find_files_named_in(self, page: Path) -> list[Path]:
        """Return the files in ``book`` that a page or its exercises use. No other is published."""
        files = {each.file for each in self.catalogue.of_chapter(page)}
        text, found = "\n".join(map(source_of, [page, *sorted(files)])), set()
        publishable = set(filter(self.may_be_published, files_under(self.course.book)))
        for name in {unquote(match[match.lastindex or 0]) for match in NAMED.finditer(text)}:
            for suffix in ("", ".py", *TABLE_SUFFIXES):
                path = Path(os.path.normpath(page.parent / f"{name}{suffix}"))
                if path in publishable:
                    found.add(path)
        return sorted(found)

    def may_be_published(self, path: Path) -> bool:
        if path.suffix in PAGE_SUFFIXES or not path.is_relative_to(self.course.book):
            return False
        return path.relative_to(self.course.book).parts[0] not in NOT_FOR_STUDENTS

    def notices(self) -> Iterator[str]:
        """Yield what an instructor should know about the contents, though the course builds."""
        for chapter in self.course.chapters:
            for needed in chapters_needed(source_of(chapter.path), chapter.path, self.course):
                if not needed.number or needed.number > (chapter.number or 0):
                    fault = "comes later" if needed.number else "is dropped"
                    yield (
                        f"Chapter {chapter.number}, {chapter.title}, needs “{needed.title}” "
                        f"({needed.path.name}), which {fault}."
                    )
        listings = self.catalogue.listings.values()
        for file in {e.file: None for e in listings if e.is_published and not e.number}:
            yield (
                f"{file.name} belongs to no chapter, so students can reach its exercises only by "
                "id. Start its name with a chapter's, or move it to the folder 'private'."
            )
        for each in {e.file: e for e in listings if e.number and e.chapter}.values():
            if each.chapter and each.chapter.path.suffix != ".ipynb":
                yield f"{each.chapter.path.name} is not a notebook, so it cannot show exercises."
        unlisted = [c.path for c in self.course.every_chapter if not c.number and c.path.exists()]
        if unlisted:
            names = ", ".join(path.name for path in unlisted)
            yield f"Left out, because _toc.yml does not list them: {names}."

"""A course is a folder. ``Course`` reads it: settings, contents, chapters, data and exercises."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from course_lm.errors import CourseError, suggest

PACKAGE = Path(__file__).resolve().parents[1]
INSTALLED = PACKAGE / "_bundled" if (PACKAGE / "_bundled").is_dir() else PACKAGE.parent
"""The course that came with the package: inside it, or beside it in a checkout."""
CHOSEN_COURSE = "COURSE_LM_COURSE"
"""An environment variable that names the course, wherever the current folder is."""
PAGE_SUFFIXES = (".ipynb", ".md", ".rst")
TABLE_SUFFIXES = (".csv", ".xlsx")
HEADING = re.compile(r"^# +(.+?)\s*$", re.MULTILINE)


@dataclass(frozen=True)
class Chapter:
    path: Path
    title: str
    name: str
    """What links and exercise files call it: the name that its file had at first."""
    aim: str = ""
    """What its reader will be able to do, for the front page."""
    number: int | None = None
    """Its place in the contents. None if it was dropped."""


class Course:
    """The course in the folder ``root``, which holds ``_config.yml``, ``_toc.yml`` and ``book``."""

    def __init__(self, root: Path) -> None:
        self.root = Path(root).resolve()
        self.book = self.root / "book"

    @classmethod
    def current(cls) -> "Course":
        """Return the course that the current folder lies in, or else the installed one."""
        if chosen := os.environ.get(CHOSEN_COURSE):
            return cls(Path(chosen))
        for folder in (Path.cwd(), *Path.cwd().parents):
            if (folder / "_toc.yml").is_file() and (folder / "book" / "chapters").is_dir():
                return cls(folder)
        return cls(INSTALLED)

    @cached_property
    def config(self) -> dict[str, Any]:
        return read_yaml(self.root / "_config.yml")

    @cached_property
    def toc(self) -> dict[str, Any]:
        return read_yaml(self.root / "_toc.yml")

    @cached_property
    def pages(self) -> dict[Path, str | None]:
        """Every page in the contents, in order. A chapter has the caption of its part."""
        pages: dict[Path, str | None] = {}
        for path, caption, is_numbered in self.listed_in(self.toc, "", False):
            if path in pages:
                raise CourseError(f"_toc.yml lists {self.relative(path)} twice. Remove one.")
            is_chapter = is_numbered or path.parent == self.book / "chapters"
            pages[path] = caption if is_chapter else None
        return pages

    def listed_in(
        self, entry: Any, caption: str, is_numbered: bool
    ) -> Iterator[tuple[Path, str, bool]]:
        if not isinstance(entry, dict):
            raise CourseError(f"In _toc.yml, write {entry!r} as '- file: {entry}'.")
        if name := entry.get("root") or entry.get("file"):
            yield self.page_called(str(name)), caption, is_numbered
        for suffix in PAGE_SUFFIXES if "glob" in entry else ():
            for path in sorted(self.root.glob(entry["glob"] + suffix)):
                yield path, caption, is_numbered
        caption = str(entry.get("caption") or caption)
        numbers = bool(entry.get("numbered") or (entry.get("options") or {}).get("numbered"))
        for kind in ("parts", "chapters", "sections"):
            for child in entry.get(kind) or []:
                yield from self.listed_in(child, caption, numbers and kind == "chapters")

    def page_called(self, name: str) -> Path:
        for suffix in ("", *PAGE_SUFFIXES):
            path = Path(os.path.normpath(self.root / f"{name}{suffix}"))
            if path.is_file() and path.is_relative_to(self.root):
                return path
        pages = [path for path in self.book.rglob("*") if path.suffix in PAGE_SUFFIXES]
        known = [self.relative(path.with_suffix("")) for path in pages]
        raise CourseError(f"_toc.yml lists {name}, which does not exist. {suggest(name, known)}")

    def relative(self, path: Path) -> str:
        return path.relative_to(self.root).as_posix()

    @property
    def chapters(self) -> list[Chapter]:
        """The chapters in the contents, in order."""
        return [chapter for chapter in self.every_chapter if chapter.number]

    @cached_property
    def every_chapter(self) -> list[Chapter]:
        """The chapters in the contents, then those that were dropped from it, or deleted."""
        listed = [path for path, caption in self.pages.items() if caption is not None]
        found = [replace(read_chapter(path), number=n) for n, path in enumerate(listed, start=1)]
        found += [read_chapter(p) for p in notebooks_in(self.book / "chapters") if p not in listed]
        # A copied notebook carries its original's name, and goes by its own file's instead.
        stems = {chapter.path.stem for chapter in found}
        found = [
            replace(c, name=c.path.stem, aim="") if c.name in stems - {c.path.stem} else c
            for c in found
        ]
        by_name: dict[str, Chapter] = {}
        for chapter in found:
            twin = by_name.setdefault(chapter.name, chapter)
            if twin is not chapter and twin.number and chapter.number:
                raise CourseError(
                    f"{twin.path.name} and {chapter.path.name} both began as {chapter.name}. In "
                    'the copy, remove "course_lm" from the notebook\'s metadata.'
                )
        for path in notebooks_in(INSTALLED / "book" / "chapters"):
            ours = read_chapter(path)
            by_name.setdefault(ours.name, replace(ours, path=self.book / "chapters" / path.name))
        return list(by_name.values())

    def chapter_for(self, exercise_file: Path) -> Chapter | None:
        """Return the chapter whose name starts the file's name. Leading numbers play no part."""
        words = name_in_words(exercise_file.stem)
        fitting = [
            (len(name), bool(chapter.number), -position)
            for position, chapter in enumerate(self.every_chapter)
            for name in map(name_in_words, (chapter.name, chapter.path.stem))
            if words[: len(name)] == name
        ]
        return self.every_chapter[-max(fitting)[2]] if fitting else None

    @property
    def exercise_files(self) -> list[Path]:
        return python_files_in(self.own_or_installed("book/exercises"))

    @property
    def private_files(self) -> list[Path]:
        """Exercises that only the instructor's machine has."""
        return python_files_in(self.root / "private")

    @property
    def assignments(self) -> dict[str, Path]:
        folders = (INSTALLED / "book" / "assignments", self.book / "assignments")
        return {path.stem: path for folder in folders for path in sorted(folder.glob("*.toml"))}

    @property
    def datasets(self) -> dict[str, Path]:
        """Each data set's file, by name. The course's own come before the installed ones."""
        folders = (INSTALLED / "datasets", self.root / "datasets")
        return {path.stem: path for folder in folders for path in tables_in(folder)}

    def own_or_installed(self, name: str) -> Path:
        return self.root / name if (self.root / name).exists() else INSTALLED / name


def notebooks_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.ipynb"))


def python_files_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!._]*.py"), key=lambda path: path.stem)


def tables_in(folder: Path) -> list[Path]:
    return [path for path in sorted(folder.glob("[!.~]*")) if path.suffix.lower() in TABLE_SUFFIXES]


def name_in_words(stem: str) -> list[str]:
    """``07-Simple_lines`` gives simple, lines."""
    return re.split(r"[-_ ]+", re.sub(r"^c?\d+[-_ ]+", "", stem.lower()))


def read_yaml(path: Path) -> dict[str, Any]:
    import yaml

    try:
        settings = yaml.safe_load(path.read_bytes())
    except (OSError, yaml.YAMLError) as error:
        raise CourseError(f"{path} cannot be read: {error}") from None
    if not isinstance(settings, dict):
        raise CourseError(f"{path} must hold settings, each written as 'name: value'.")
    return settings


def read_notebook_json(path: Path) -> dict[str, Any]:
    """Return a notebook in which every cell has an id, and its source as one text."""
    try:
        notebook = json.loads(path.read_bytes())
        for position, cell in enumerate(notebook["cells"]):
            cell["source"] = "".join(cell["source"])
            cell.setdefault("id", f"cell-{position}")
            cell.setdefault("metadata", {})
        notebook["nbformat_minor"] = max(5, notebook["nbformat_minor"])
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise CourseError(f"{path} cannot be read as a notebook: {error}") from None
    return notebook


def stamp(path: Path) -> tuple[int, int]:
    """Return what changes when a file is saved."""
    status = path.stat()
    return status.st_mtime_ns, status.st_size


def read_chapter(path: Path) -> Chapter:
    return chapter_as_saved(path, stamp(path))


@lru_cache(maxsize=256)
def chapter_as_saved(path: Path, saved: tuple[int, int]) -> Chapter:
    if path.suffix == ".ipynb":
        notebook = read_notebook_json(path)
        text = "\n".join(c["source"] for c in notebook["cells"] if c["cell_type"] == "markdown")
        about = notebook.get("metadata", {}).get("course_lm", {})
    else:
        text, about = path.read_text("utf-8-sig", errors="replace"), {}
    heading = HEADING.search(text)
    title = heading[1] if heading else path.stem
    return Chapter(path, title, about.get("chapter", path.stem), about.get("aim", ""))


def load_data(name: str) -> pd.DataFrame:
    """Return one of the course's data sets. The book's data cards give sources and units.

    Parameters
    ----------
    name : str
        Such as ``lakes`` or ``penguins``: the name of a file in the course's ``datasets``.

    Examples
    --------
    >>> clm.load_data("lakes").shape
    (16, 7)
    """
    course = Course.current()
    files = {path.stem: path for path in tables_in(course.book / "chapters")} | course.datasets
    if not isinstance(name, str) or name not in files:
        is_a_file = "." in str(name) or Path(f"{name}.csv").is_file()
        own_file = " To open a file of your own, use read_data." if is_a_file else ""
        raise CourseError(f"There is no data set {name!r}. {suggest(name, files)}{own_file}")
    return table_as_saved(files[name], stamp(files[name])).copy()


@lru_cache(maxsize=32)
def table_as_saved(path: Path, saved: tuple[int, int]) -> pd.DataFrame:
    from course_lm.reading.reader import read_data

    return read_data(path)

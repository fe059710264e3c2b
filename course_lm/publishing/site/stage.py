"""Lay the pages out in a folder, as Jupyter Book wants them, and have Sphinx build them there."""

import copy
import io
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import Any

import yaml
from jupyter_book.config import get_final_config
from sphinx.application import Sphinx
from sphinx.errors import SphinxError
from sphinx.util.console import strip_colors
from sphinx.util.docutils import docutils_namespace, patch_docutils

from course_lm.errors import CourseError
from course_lm.files import files_under
from course_lm.publishing.cache import kept, software, write_changed
from course_lm.publishing.edition.edition import Edition
from course_lm.publishing.edition.files import files_beside_pages

CELL_AND_LINE = re.compile(r"\.ipynb:(\d+)\d{4}:")
"""MyST-NB calls the third line of the second cell 20003."""


class Stage:
    """A folder that lasts between builds, so that Sphinx builds only the pages that changed."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.html = folder, folder / "_build" / "html"
        self.warnings = ""
        self.used: set[str] = set()
        """The course's files that the pages were built from."""
        self.copies: set[str] = set()
        """The site's pictures and downloads. Sphinx leaves behind those that a page once had."""

    @contextmanager
    def built(
        self, edition: Edition, pages: Mapping[str, bytes], **settings: object
    ) -> Iterator[None]:
        """Build, and keep other commands out of the folder while its pages are used."""
        everywhere = files_for_every_page(edition)
        files = everywhere | files_to_link_or_include(edition) | dict(pages)
        with kept(self.folder, [software(), everywhere, list(pages)]):
            staged = (path for path in self.folder.glob("[!_]*") if path.is_dir())
            for path in [path for folder in staged for path in files_under(folder)]:
                if path.relative_to(self.folder).as_posix() not in files:
                    path.unlink()
            write_changed(self.folder, files)
            self.run_sphinx(settings)
            self.used = (self.used & files.keys() | everywhere.keys()) - {"_config.yml", "_toc.yml"}
            for name in pages:  # Sphinx warns of a page only when it builds it
                if os.path.normpath(name.rpartition(".")[0]) in self.warnings:
                    (self.folder / name).unlink()
            yield

    def run_sphinx(self, chosen: Mapping[str, object]) -> None:
        folder, said = self.folder, io.StringIO()
        settings, _ = get_final_config(
            user_yaml=folder / "_config.yml",
            cli_config={"external_toc_path": "_toc.yml", "latex_individualpages": False, **chosen},
            sourcedir=folder,
        )
        for name in ("templates_path", "html_static_path", "html_css_files", "html_js_files"):
            settings.setdefault(name, [])  # or the theme adds to Sphinx's default at every build
        try:
            with patch_docutils(), docutils_namespace():
                doctrees = folder / "_build" / ".doctrees"
                app = Sphinx(folder, None, self.html, doctrees, "html", settings, None, said)
                app.build()
        except SphinxError as error:
            raise CourseError(f"The site did not build:\n{error}") from None
        text = strip_colors(said.getvalue()).replace(f"{folder}{os.sep}", "")
        lines = CELL_AND_LINE.sub(r".ipynb, near cell \1:", text).splitlines()
        self.warnings = "\n".join(dict.fromkeys(filter(None, lines)))
        needed = (folder / name for names in app.env.dependencies.values() for name in names)
        self.used = {Path(os.path.relpath(path, folder)).as_posix() for path in needed}
        self.copies = {f"_images/{name}" for _, name in app.env.images.values()}
        self.copies |= {f"_downloads/{name}" for _, name in app.env.dlfiles.values()}


def files_for_every_page(edition: Edition) -> dict[str, bytes]:
    course, paths = edition.course, list(files_under(edition.course.root / "_static"))
    for name in filter(
        None, (course.config.get("logo"), *course.config.get("bibtex_bibfiles", []))
    ):
        if not (path := course.root / str(name)).is_file() or ".." in Path(name).parts:
            raise CourseError(f"_config.yml names {name}, which is not in the course's folder.")
        paths.append(path)
    return {course.relative(path): path.read_bytes() for path in paths} | {
        "_toc.yml": yaml.safe_dump(without_numbering(course.toc)).encode(),
        "_config.yml": yaml.safe_dump(sphinx_settings(edition)).encode(),
    }


def files_to_link_or_include(edition: Edition) -> dict[str, bytes]:
    """Sphinx publishes one of these only if a page uses it."""
    course = edition.course
    beside = [*files_beside_pages(course), *files_under(course.root / "datasets")]
    paths = edition.shareable | {course.relative(p): p for p in beside if p.suffix == ".md"}
    return {name: path.read_bytes() for name, path in paths.items()}


def without_numbering(entry: dict[str, Any]) -> dict[str, Any]:
    """The titles carry their numbers already. A part with no chapter left is dropped."""
    entry = {name: value for name, value in entry.items() if name != "numbered" and value}
    if "options" in entry:
        entry["options"] = without_numbering(entry["options"])
    for kind in entry.keys() & {"parts", "chapters", "sections"}:
        children = map(without_numbering, entry[kind])
        entry[kind] = [child for child in children if kind != "parts" or "chapters" in child]
    return entry


def sphinx_settings(edition: Edition) -> dict[str, Any]:
    config, settings = copy.deepcopy(edition.course.config), edition.settings
    config |= {"title": settings.title, "execute": {"execute_notebooks": "off"}}
    config["logo"] = config.get("logo") or ""
    if settings.address:
        config.setdefault("html", {})["baseurl"] = settings.address + "/"
    name = ", ".join(filter(None, (settings.title, settings.term)))
    theme = config.setdefault("sphinx", {}).setdefault("config", {})
    theme.setdefault("html_theme_options", {})["logo"] = {"text": escape(name), "alt_text": ""}
    chapters = [edition.course.relative(c.path.with_suffix("")) for c in edition.course.chapters]
    theme |= {"course_chapters": chapters, "html_copy_source": False}
    return config

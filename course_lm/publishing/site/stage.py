"""Lay the edition out in a folder, as Jupyter Book wants it, and build it there."""

import re
import shutil
import subprocess
import sys
from html import escape, unescape
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

import yaml

from course_lm.course.folder import PACKAGE
from course_lm.errors import CourseError
from course_lm.files import files_under, write_whole
from course_lm.publishing.cache import kept, software
from course_lm.publishing.edition.edition import Edition
from course_lm.publishing.notebooks.running import as_stored
from course_lm.publishing.site.pages import as_page, with_heading
from course_lm.teaching.notebook.cells import Notebook

JUPYTER_BOOK = ["-X", "utf8", "-c", "from jupyter_book.cli.main import main; main()", "build"]
HEADINGS = re.compile(r"^ *#+ .*|^.+\n *(?:=+|-+)$", re.MULTILINE)
MYST = re.compile(r"^\s*(?:(?:`{3,}|~{3,}|:{3,})\{|\(.*\)=|\$\$ *\()", re.MULTILINE)
PICTURE_OR_DOWNLOAD = re.compile(r"""(?:_images|_downloads)/[^"\s]+""")


class Sources(NamedTuple):
    files: dict[str, bytes]
    shared: list[object]
    """Everything that a page can depend on, besides its own text."""


def lay_out(edition: Edition, notebooks: dict[Path, Notebook], wheel: str) -> Sources:
    course = edition.course
    files = {course.relative(path): path.read_bytes() for path in other_files(edition)}
    files["_toc.yml"] = yaml.safe_dump(without_numbering(course.toc)).encode()
    files["_config.yml"] = yaml.safe_dump(sphinx_settings(edition)).encode()
    outlines: dict[str, object] = {}
    for page in course.pages:
        name = course.relative(page)
        if page in notebooks:
            notebook = as_page(notebooks[page], page, edition, wheel)
            texts = (c["source"] for c in notebook["cells"] if c["cell_type"] == "markdown")
            files[name], outlines[name] = as_stored(notebook).encode(), outline("\n".join(texts))
        elif page.suffix == ".md":
            text = with_heading(edition.page_text(page), page, edition, wheel, False)
            files[name], outlines[name] = text.encode(), outline(text)
        else:
            files[name] = page.read_bytes()
    return Sources(files, [software(PACKAGE), *(files | outlines).items()])


def outline(markdown: str) -> object:
    """Return what other pages can refer to: the headings, or with MyST's own syntax, anything."""
    return markdown if MYST.search(markdown) else HEADINGS.findall(markdown)


def run_sphinx(sources: Sources, stage: Path, site: Path) -> None:
    """Build with warnings as errors. A page that has not changed is not built again."""
    with kept(stage, sources.shared):
        for name, content in sources.files.items():
            if not (stage / name).exists() or (stage / name).read_bytes() != content:
                write_whole(stage / name, content)
        command = [sys.executable, *JUPYTER_BOOK, str(stage), "-W", "--keep-going", "--quiet"]
        done = subprocess.run(command, capture_output=True, check=False)
        if done.returncode:
            before, _, trace = done.stderr.decode(errors="replace").partition("Traceback")
            said = (before or trace).replace(str(stage.resolve()), ".")
            raise CourseError(f"The site did not build:\n{said}")
        shutil.copytree(stage / "_build" / "html", site)
    remove_unused(site)


def remove_unused(site: Path) -> None:
    """Sphinx leaves behind the pictures and downloads that a page used to have."""
    pages = "".join(page.read_text("utf-8") for page in site.rglob("*.html"))
    used = {unquote(unescape(link)) for link in PICTURE_OR_DOWNLOAD.findall(pages)}
    for path in [*files_under(site / "_images"), *files_under(site / "_downloads")]:
        if path.relative_to(site).as_posix() not in used:
            path.unlink()


def other_files(edition: Edition) -> list[Path]:
    """Sphinx publishes one of these only if a page uses it."""
    course = edition.course
    paths = [path for path in files_under(course.book) if edition.may_be_published(path)]
    paths += [path for path in files_under(course.book) if path.suffix == ".md"]  # to include
    paths += [*files_under(course.root / "datasets"), *files_under(course.root / "_static")]
    for name in filter(
        None, (course.config.get("logo"), *course.config.get("bibtex_bibfiles", []))
    ):
        if not (path := course.root / str(name)).is_file() or ".." in Path(name).parts:
            raise CourseError(f"_config.yml names {name}, which is not in the course's folder.")
        paths.append(path)
    return paths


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
    config, settings = yaml.safe_load(yaml.safe_dump(edition.course.config)), edition.settings
    config |= {"title": settings.title, "execute": {"execute_notebooks": "off"}}
    config["logo"] = config.get("logo") or ""
    if settings.address:
        config.setdefault("html", {})["baseurl"] = settings.address + "/"
    name = ", ".join(filter(None, (settings.title, settings.term)))
    theme = config.setdefault("sphinx", {}).setdefault("config", {})
    theme.setdefault("html_theme_options", {})["logo"] = {"text": escape(name), "alt_text": ""}
    return config

"""Lay the edition out in a scratch folder, as Jupyter Book wants it, and build it there."""

import shutil
import subprocess
import sys
from html import escape
from pathlib import Path
from typing import Any

import yaml

from course_lm.errors import CourseError
from course_lm.files import files_under, write_whole
from course_lm.publishing.edition import Edition
from course_lm.publishing.pages import as_page, with_heading
from course_lm.publishing.running import write_notebook
from course_lm.teaching.notebooks import Notebook

JUPYTER_BOOK = ["-X", "utf8", "-c", "from jupyter_book.cli.main import main; main()"]


def run_sphinx(edition: Edition, notebooks: dict[Path, Notebook], wheel: str, stage: Path) -> Path:
    """Build with warnings as errors, and return the folder of pages."""
    course = edition.course
    copy_other_files(edition, stage)
    for page in course.pages:
        target = stage / course.relative(page)
        if page in notebooks:
            write_notebook(as_page(notebooks[page], page, edition, wheel), target)
        elif page.suffix == ".md":
            write_whole(target, with_heading(edition.page_text(page), page, edition, wheel, False))
        else:
            write_whole(target, page.read_bytes())
    write_whole(stage / "_toc.yml", yaml.safe_dump(without_numbering(course.toc)))
    write_whole(stage / "_config.yml", yaml.safe_dump(sphinx_settings(edition)))

    print("Building the pages", flush=True)
    command = [sys.executable, *JUPYTER_BOOK, "build", str(stage), "-W", "--keep-going", "--quiet"]
    done = subprocess.run(command, capture_output=True, check=False)
    if done.returncode:
        before, _, trace = done.stderr.decode(errors="replace").partition("Traceback")
        raise CourseError(f"The site did not build:\n{(before or trace).replace(str(stage), '.')}")
    return stage / "_build" / "html"


def copy_other_files(edition: Edition, stage: Path) -> None:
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
    for path in paths:
        (stage / course.relative(path)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, stage / course.relative(path))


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

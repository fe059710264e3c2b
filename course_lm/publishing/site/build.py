"""Build the site: run the notebooks, make the pages, and add the slides and the downloads."""

import re
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from course_lm.course.folder import PACKAGE
from course_lm.course.printing import find_chromium
from course_lm.errors import CourseError
from course_lm.files import write_whole
from course_lm.publishing.edition.edition import Edition
from course_lm.publishing.edition.package import students_wheel, wheel_path, write_package
from course_lm.publishing.notebooks.running import run_all, write_notebook
from course_lm.publishing.pdf import write_pdf
from course_lm.publishing.site.downloads import write_downloads
from course_lm.publishing.site.practice import write_practice
from course_lm.publishing.site.stage import lay_out, run_sphinx
from course_lm.publishing.slides import write_decks
from course_lm.publishing.sphinx.passages import finish_pages

MANIFEST = ".course-lm-files"


def build_site(edition: Edition, out: Path, *, pdf: bool = False) -> None:
    """Build in a scratch folder, so that a failed build leaves the last site as it was."""
    chromium = find_chromium() if pdf else None
    if pdf and not chromium:
        raise CourseError("--pdf needs Chromium, Chrome or Edge. Set COURSE_LM_BROWSER to one.")
    is_a_site = (out / MANIFEST).is_file() or (out / ".buildinfo").is_file()
    if out.exists() and not is_a_site and any(not p.name.startswith(".") for p in out.iterdir()):
        raise CourseError(f"{out} holds other files. Give --out a new or empty folder.")

    course = edition.course
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        is_installed = course.root.is_relative_to(PACKAGE)
        cache = Path(scratch, "cache") if is_installed else course.root / "_build" / "cache"
        notebooks = {
            path: edition.for_students(notebook, path)
            for path, notebook in run_all(edition, edition.notebooks, cache)
        }
        name, wheel = students_wheel(edition, notebooks)
        site, practice = Path(scratch, "site"), Path(scratch, "practice")
        print("Building the pages", flush=True)
        with ThreadPoolExecutor() as meanwhile:
            sources = lay_out(edition, notebooks, wheel_path(name))
            pages = meanwhile.submit(run_sphinx, sources, cache / "pages", site)
            write_practice(edition, cache / "practice", practice)
            pages.result()
        shutil.copytree(practice, site, dirs_exist_ok=True)
        for path, notebook in notebooks.items():  # the download is the notebook, not its page
            write_notebook(notebook, site / "_sources" / course.relative(path))
            for file in edition.files_named_in(path):
                write_whole(site / "_sources" / course.relative(file), file.read_bytes())
        write_downloads(edition, site)
        write_package(edition, name, wheel, site)
        write_decks(edition, notebooks, site)
        words = re.findall(r"[^\W_]+", edition.settings.title.lower())
        book = f"{'-'.join(words)[:80] or 'book'}.pdf"
        finish_pages(course, site, book if pdf else None)
        if chromium:
            print("Printing the PDF", flush=True)
            write_pdf(chromium, site, book, workplace=out)
        replace_site(site, out)


def replace_site(site: Path, out: Path) -> None:
    """Remove what the last build wrote, and nothing else, so that no old solution stays behind."""
    manifest = out / MANIFEST
    for name in manifest.read_text("utf-8").splitlines() if manifest.is_file() else []:
        if (out / name).resolve().is_relative_to(out.resolve()):
            (out / name).unlink(missing_ok=True)
    (site / ".nojekyll").touch()  # or GitHub Pages hides the folders that start with _
    names = sorted(path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file())
    out.mkdir(parents=True, exist_ok=True)
    manifest.write_text("\n".join(names), "utf-8")
    shutil.copytree(site, out, dirs_exist_ok=True)

"""Build the site: run the notebooks, lay them out as pages, and hand them to Jupyter Book."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import yaml
from nbformat import NotebookNode

from course_lm.data.bundled import COURSE_FOLDER, PACKAGE
from course_lm.errors import CourseError
from course_lm.publishing.pages import as_page
from course_lm.publishing.pdf import NAMES, find_chromium, write_pdf
from course_lm.publishing.running import course_folder, notebooks_in, run_all, write_notebook
from course_lm.publishing.slides import write_decks

MANIFEST = ".course-lm-files"


def build_site(out: Path, *, solutions: bool = True, pdf: bool = False) -> None:
    """Build in a scratch folder, so that a failed build leaves the last site as it was."""
    chromium = find_chromium() if pdf else None
    if pdf and not chromium:
        raise CourseError(f"--pdf needs Chromium on the path, as one of: {', '.join(NAMES)}.")
    is_a_site = (out / MANIFEST).is_file() or (out / ".buildinfo").is_file()
    if out.exists() and not is_a_site and any(not p.name.startswith(".") for p in out.iterdir()):
        raise CourseError(f"{out} holds other files. Give --out a new or empty folder.")

    course = course_folder()
    cache = None if course.is_relative_to(PACKAGE) else course / "_build" / "cache"
    notebooks = {
        path.relative_to(course).as_posix(): notebook
        for path, notebook in run_all(notebooks_in(course / "book"), cache)
    }
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        site = run_sphinx(course, notebooks, solutions, Path(scratch))
        for name, notebook in notebooks.items():  # the download is the notebook, not its page
            if (site / "_sources" / name).exists():
                write_notebook(notebook, site / "_sources" / name)
        write_decks(notebooks, site)
        if chromium:
            print("Printing the PDF", flush=True)
            write_pdf(chromium, site)
        replace_site(site, out)


def run_sphinx(
    course: Path, notebooks: dict[str, NotebookNode], solutions: bool, stage: Path
) -> Path:
    """Copy the course to ``stage``, build it with warnings as errors, and return the result."""
    skipped = shutil.ignore_patterns("*.ipynb", ".*")
    shutil.copytree(course / "book", stage / "book", ignore=skipped, copy_function=shutil.copyfile)
    shutil.copytree(COURSE_FOLDER / "datasets", stage / "datasets", copy_function=shutil.copyfile)
    shutil.copyfile(course / "_toc.yml", stage / "_toc.yml")
    config = yaml.safe_load((course / "_config.yml").read_text("utf-8"))
    config["execute"] = {"execute_notebooks": "off"}
    (stage / "_config.yml").write_text(yaml.safe_dump(config), "utf-8")
    for name, notebook in notebooks.items():
        write_notebook(as_page(notebook, name, solutions), stage / name)

    print("Building the pages", flush=True)
    jupyter_book = [
        sys.executable,
        "-X",
        "utf8",
        "-c",
        "from jupyter_book.cli.main import main; main()",
    ]
    options = ["--warningiserror", "--keep-going", "--quiet"]
    done = subprocess.run(
        [*jupyter_book, "build", stage, *options], capture_output=True, check=False
    )
    if done.returncode:
        said = done.stderr.decode(errors="replace").partition("Traceback")
        raise CourseError(
            f"The site did not build:\n{(said[0] or said[2]).replace(str(stage), '.')}"
        )
    return stage / "_build" / "html"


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

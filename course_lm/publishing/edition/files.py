"""The files that a page may take with it to students, and those of them that it links to."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from mdit_py_plugins.myst_blocks import myst_block_plugin

from course_lm.course.folder import INSTALLED, PAGE_SUFFIXES, Course
from course_lm.course.markdown import parser
from course_lm.files import files_under

NOT_FOR_STUDENTS = ("exercises", "assignments")
AS_ON_THE_SITE = parser(html=True).use(myst_block_plugin)
"""There, a line that starts with % is a comment."""
LOADS_DATA = re.compile(r"""load_data\(\s*["'](.+?)["']\s*\)""")


def shareable_files(course: Course) -> dict[str, Path]:
    """Return the data sets and the files beside the pages, by their names within the course."""
    files = {f"datasets/{path.name}": path for path in course.datasets.values()}
    beside = (path for path in files_beside_pages(course) if path.suffix not in PAGE_SUFFIXES)
    exports = {page.with_suffix(".html") for page in course.pages}  # a link there means the page
    return files | {course.relative(path): path for path in beside if path not in exports}


def files_beside_pages(course: Course) -> Iterator[Path]:
    for path in files_under(course.book):
        if path.relative_to(course.book).parts[0].lower() not in NOT_FOR_STUDENTS:
            yield path


def is_released(name: str, path: Path) -> bool:
    """Tell whether a file is the book's own, as it was installed."""
    released = INSTALLED / name
    return path == released or (released.is_file() and released.read_bytes() == path.read_bytes())


def linked_from(markdown: str, page: Path, course: Course) -> Iterator[str]:
    """Yield the names that a text links to. To show a call of ``load_data`` is to link to it."""
    addresses, data_sets = references_in(markdown)
    for address in addresses:
        yield posixpath.normpath(posixpath.join(course.relative(page.parent), address))
    for name in data_sets & course.datasets.keys():
        yield f"datasets/{course.datasets[name].name}"


@lru_cache(maxsize=4096)
def references_in(markdown: str) -> tuple[set[str], set[str]]:
    """Read the text as a browser gets it, so that what is in a comment does not count."""
    if not re.search(r"\][(:]|href|src|load_data", markdown):
        return set(), set()
    page = BeautifulSoup(AS_ON_THE_SITE.render(markdown), "html.parser")
    links = [str(tag.get("href") or tag.get("src")) for tag in page.select("[href], [src]")]
    paths = {unquote(urlsplit(link).path) for link in links if ":" not in link}
    return paths, set(LOADS_DATA.findall(page.get_text()))

"""Bind the site's pages into one, and print it with the Chromium on the path."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urldefrag, urljoin

from bs4 import BeautifulSoup
from markupsafe import Markup

from course_lm.errors import CourseError
from course_lm.publishing.markup import TEMPLATES

NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "msedge",
)
ONLY_ON_SCREEN = ".course-links, .course-starter, .headerlink, form, input, script"
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, NAMES)), None)


def write_pdf(chromium: str, site: Path, name: str) -> None:
    bound = site / "bound.html"
    bound.write_text(TEMPLATES.get_template("paper.html").render(pages=list(pages(site))), "utf-8")
    print_to_pdf(chromium, bound, site / name)
    bound.unlink()


def pages(site: Path) -> Iterator[tuple[str, str, Markup]]:
    """Follow the "next" links from the front page. Yield each page's path, title and article."""
    path = (site / "index.html").read_text("utf-8").partition("url=")[2].partition('"')[0]
    while path:
        page = BeautifulSoup((site / path).read_text("utf-8"), "html.parser")
        (article,) = page.select("article")
        for only_on_screen in article.select(ONLY_ON_SCREEN):
            only_on_screen.decompose()
        for fold in article.select("details"):
            fold["open"] = ""
        for image in article.select("img"):
            image["src"] = urljoin(path, str(image["src"]))
        for link in article.select("a[href]:not([href*=':'])"):
            link["href"] = "#" + urldefrag(urljoin(path, str(link["href"]))).url
        yield path, article.select("h1")[0].get_text(), Markup(article)
        following = page.select_one("link[rel=next]")
        path = urljoin(path, str(following["href"])) if following else ""


def print_to_pdf(chromium: str, page: Path, pdf: Path) -> None:
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # Chromium has no sandbox for root
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        command = [
            chromium,
            *("--headless", "--disable-gpu", "--no-first-run", f"--user-data-dir={profile}"),
            *OFFLINE,
            *(["--no-sandbox"] if is_root else []),
            "--virtual-time-budget=120000",  # lets MathJax finish
            *("--no-pdf-header-footer", "--generate-pdf-document-outline", f"--print-to-pdf={pdf}"),
            page.resolve().as_uri(),
        ]
        done = subprocess.run(command, capture_output=True, check=False)
    if done.returncode or not pdf.is_file():
        raise CourseError(f"Chromium made no PDF:\n{done.stderr.decode(errors='replace')[-2000:]}")

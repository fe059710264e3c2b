"""Bind the site's pages into one, and print it with the Chromium on the path."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urldefrag, urljoin

from bs4 import BeautifulSoup
from markupsafe import Markup

from course_lm.printing import print_to_pdf
from course_lm.publishing.markup import TEMPLATES

ONLY_ON_SCREEN = ".course-links, .course-starter, .headerlink, form, input, script"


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

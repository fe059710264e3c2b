"""A page that Sphinx has written, opened so that its article can be read and changed."""

import posixpath
from pathlib import Path
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup, Tag


class BuiltPage:
    def __init__(self, site: Path, name: str) -> None:
        self.site, self.name, self.root = site, name, "../" * name.count("/")
        text = (site / name).read_text("utf-8")
        start, end = text.index("<article"), text.rindex("</article>") + len("</article>")
        self.before, self.after = text[:start], text[end:]
        self.soup = BeautifulSoup(text[start:end], "html.parser")
        self.article = self.soup.select("article", limit=1)[0]

    def address(self, link: str = "") -> str:
        """Return where one of this page's links leads, as seen from the top of the site."""
        path, mark, anchor = link.partition("#")
        target = posixpath.join(posixpath.dirname(self.name), unquote(path)) if path else self.name
        return quote(posixpath.normpath(target)) + mark + anchor

    def tag(self, name: str, text: str = "", **attributes: str) -> Tag:
        tag = self.soup.new_tag(name, attrs={k.rstrip("_"): v for k, v in attributes.items()})
        tag.append(text)
        return tag

    def save(self) -> None:
        (self.site / self.name).write_text(f"{self.before}{self.article}{self.after}", "utf-8")

"""Markdown to HTML, for the parts that do not go through Sphinx: slides and feedback."""

from html import escape
from typing import Any

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin


def for_mathjax(tex: str, options: dict[str, Any]) -> str:
    return rf"\[{escape(tex)}\]" if options["display_mode"] else rf"\({escape(tex)}\)"


MARKDOWN = MarkdownIt("commonmark", {"html": False}).use(dollarmath_plugin, renderer=for_mathjax)


def inline(text: str) -> Markup:
    return Markup(MARKDOWN.renderInline(text))


TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__), autoescape=True, trim_blocks=True, lstrip_blocks=True
)
TEMPLATES.filters["inline"] = inline

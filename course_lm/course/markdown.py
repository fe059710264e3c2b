"""Markdown to HTML, for what does not go through Sphinx: slides, quizzes and exams."""

from functools import lru_cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin


def for_mathjax(tex: str, options: dict[str, Any]) -> str:
    return rf"\[{escape(tex)}\]" if options["display_mode"] else rf"\({escape(tex)}\)"


MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
MARKDOWN.use(dollarmath_plugin, renderer=for_mathjax, double_inline=True)


@lru_cache(maxsize=1024)
def inline(text: str) -> Markup:
    return Markup(MARKDOWN.renderInline(text))


@lru_cache(maxsize=1024)
def paragraphs(text: str) -> Markup:
    return Markup(MARKDOWN.render(text))

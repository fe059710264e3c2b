"""Markdown to HTML, for what does not go through Sphinx: slides, quizzes and exams."""

import re
from functools import lru_cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

NOT_PROSE = r"```.*?``` | `[^`\n]+` | \\. | \$\$.+?\$\$ | <[a-zA-Z][^<>\n]*> | \]\([^()\s]*\)"
WITHIN_A_PARAGRAPH = r"(?:(?!\n\n)(?:\\.|[^$\\]))"
DOLLARS = re.compile(
    rf"""{NOT_PROSE}
    | (?P<price_before> (?<=\d) \$ (?![\w\\^{{]) )                         # 40$
    | \$ (?!\ ?\d) {WITHIN_A_PARAGRAPH}+ \$                                # $x$
    | \$ \d {WITHIN_A_PARAGRAPH}* (?<![\s(]) \$ (?!\d)                     # $2x$
    | \$ \ \d {WITHIN_A_PARAGRAPH}* \$ (?!\ ?\d)                           # $ 2x $
    | (?P<price_after> \$ (?=\ ?\d) )                                      # $40""",
    re.VERBOSE | re.DOTALL,
)


def with_prices_escaped(markdown: str) -> str:
    r"""Keep "$40 and $12" from being read as the formula "40 and".

    >>> print(with_prices_escaped("From $40 to $52, so $2x$ or $ x $."))
    From \$40 to \$52, so $2x$ or $ x $.
    """
    if not any(found.lastgroup for found in DOLLARS.finditer(markdown)):
        return markdown
    lines = markdown.split("\n")
    for block in WITH_HTML.parse(markdown):  # in HTML or code, a backslash would show
        if block.type in ("paragraph_open", "heading_open", "tr_open") and block.map:
            text = "\n".join(lines[slice(*block.map)])
            escaped = DOLLARS.sub(lambda found: r"\$" if found.lastgroup else found[0], text)
            lines[slice(*block.map)] = escaped.split("\n")
    return "\n".join(lines)


def for_mathjax(tex: str, options: dict[str, Any]) -> str:
    return rf"\[{escape(tex)}\]" if options["display_mode"] else rf"\({escape(tex)}\)"


def parser(*, html: bool) -> MarkdownIt:
    """Without ``html``, a tag in the text stays text."""
    markdown = MarkdownIt("commonmark", {"html": html}).enable("table")
    return markdown.use(dollarmath_plugin, renderer=for_mathjax, double_inline=True)


MARKDOWN, WITH_HTML = parser(html=False), parser(html=True)


@lru_cache(maxsize=4096)
def inline(text: str) -> Markup:
    return Markup(MARKDOWN.renderInline(with_prices_escaped(text)))


@lru_cache(maxsize=4096)
def paragraphs(text: str) -> Markup:
    return Markup(MARKDOWN.render(with_prices_escaped(text)))

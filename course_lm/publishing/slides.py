"""Make a chapter's deck from the cells that carry ``slide`` metadata.

A marked cell gives a title, key points and the speaker's notes, or a question and its answer. Its
equations or outputs come from the cell itself.
"""

import re
import shutil
import textwrap
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from bs4 import BeautifulSoup
from markupsafe import Markup
from nbformat import NotebookNode

from course_lm.course.chapters import read_chapter
from course_lm.publishing.edition.edition import Edition
from course_lm.publishing.markup import TEMPLATES
from course_lm.publishing.notebooks.quotations import alt_text
from course_lm.publishing.notebooks.running import as_node
from course_lm.publishing.sphinx.tables import tidy_tables
from course_lm.publishing.third_party import packaged
from course_lm.teaching.notebook.cells import Notebook

END_OF_SENTENCE = re.compile(r"(?<!\\)(?<!\\right)[.,;](?=\s*(\\end\{\w+\}\s*)?\Z)")
SERIES_FOOTER = re.compile(r"\n(Name: .*, )?dtype: \w+\Z")


@dataclass(frozen=True)
class Slide:
    title: str
    points: list[str]
    equations: list[str]
    outputs: list[Markup]
    notes: str
    answer: str
    """Shown on a click, under a question for the class."""


def write_decks(edition: Edition, notebooks: dict[Path, Notebook], site: Path) -> None:
    folder = site / "slides"
    folder.mkdir()
    for name in ("dist/reveal.js", "dist/reveal.css", "notes/notes.js"):
        shutil.copyfile(packaged("sphinx_revealjs", name), folder / Path(name).name)
    chapters = {chapter.path: chapter for chapter in edition.course.chapters}
    for path, notebook in notebooks.items():
        cells = as_node(notebook).cells
        if slides := [make_slide(cell) for cell in cells if "slide" in cell.metadata]:
            deck = TEMPLATES.get_template("deck.html").render(
                course=edition.settings,
                chapter=chapters.get(path) or read_chapter(path),
                page=quote(edition.course.relative(path.with_suffix(".html"))),
                slides=slides,
            )
            (folder / f"{path.stem}.html").write_text(deck, "utf-8")


def make_slide(cell: NotebookNode) -> Slide:
    marks, is_text = cell.metadata.slide, cell.cell_type == "markdown"
    equations = re.findall(r"\$\$(.+?)\$\$", cell.source, re.DOTALL) if is_text else []
    equations = [] if "answer" in marks else equations  # which could give it away
    equations = [END_OF_SENTENCE.sub("", equation) for equation in equations]
    shown = [as_html(output, alt_text(cell)) for output in cell.get("outputs", [])]
    title, notes, answer = (marks.get(part, "") for part in ("title", "notes", "answer"))
    return Slide(title, marks.get("points", []), equations, shown, notes, answer)


def as_html(output: NotebookNode, alt: str) -> Markup:
    data = output.get("data", {})
    if "image/png" in data:
        image = Markup('<img class="figure" alt="{}" src="data:image/png;base64,{}">')
        return image.format(alt, data["image/png"].strip())
    html = data.get("text/html", "")
    if html and "course-summary" not in html:  # for a summary, R's text is more compact
        tidy_tables(soup := BeautifulSoup(html, "html.parser"))
        return Markup('<div class="output">{}</div>').format(Markup(soup))
    kind = "warning" if output.get("name") == "stderr" else "output"
    text = SERIES_FOOTER.sub("", (output.get("text") or data.get("text/plain", "")).rstrip())
    lines = [textwrap.fill(line, 60) if len(line) > 85 else line for line in text.split("\n")]
    return Markup('<pre class="{}">{}</pre>').format(kind, "\n".join(lines))

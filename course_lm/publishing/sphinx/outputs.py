"""Set the cells' outputs: tables, printed sentences, folds, and figures that load when reached."""

import hashlib
import re
import shutil
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from docutils import nodes
from myst_nb.sphinx_ import HideCodeCellNode
from sphinx.application import Sphinx
from sphinx.util.images import get_image_size

from course_lm.files import write_whole
from course_lm.publishing.sphinx.tables import with_tidy_tables

FOLDS = {
    "source": "the code",
    "output": "the output",
    "outputs": "the output",
    "content": "the code and its output",
}
EXPLORER = re.compile(
    r'(<div class="course-explorer")(.*?)<script type="application/json">(.*?)</script>', re.DOTALL
)


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", set_outputs, priority=400)  # before Sphinx looks for pictures
    app.connect("doctree-resolved", move_frames)
    app.add_node(nodes.image, override=True, html=(visit_image, None))
    app.add_node(HideCodeCellNode, override=True, html=(visit_fold, depart_fold))


def set_outputs(app: Sphinx, doctree: nodes.document) -> None:
    for html in doctree.findall(nodes.raw):
        html[:] = [nodes.Text(with_tidy_tables(html.astext()))]
    for printed in doctree.findall(nodes.literal_block):
        if "stream" in printed["classes"] and not has_columns(printed.astext()):
            printed["classes"].append("course-sentences")
    for image in doctree.findall(nodes.image):
        if ":" not in image["uri"]:  # MyST leaves a space in a file's name as %20
            image["uri"] = unquote(image["uri"])
        if not image.get("alt"):  # docutils would give the file's path
            image["alt"] = f"A figure in “{heading_over(image)}”"


def has_columns(printed: str) -> bool:
    """Printed columns, known by their runs of spaces, scroll on a phone. Sentences need not."""
    return any("  " in line and len(line) > 40 for line in printed.splitlines())


def heading_over(node: nodes.Element) -> str:
    while node.parent and not isinstance(node, nodes.section):
        node = node.parent
    title = node.next_node(nodes.title)
    return title.astext() if title else "this page"


def move_frames(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Put an interactive figure's frames in a script of their own, which reading.js loads."""
    folder = Path(app.outdir, "_frames", page)
    shutil.rmtree(folder, ignore_errors=True)

    def without_frames(figure: re.Match[str]) -> str:
        script = f"document.currentScript.parentElement.frames = {figure[3]};\n"
        name = f"{hashlib.sha256(script.encode()).hexdigest()[:20]}.js"
        write_whole(folder / name, script)
        address = "../" * page.count("/") + quote(f"_frames/{page}/{name}")
        return f'{figure[1]} data-frames="{address}"{figure[2]}'

    for html in doctree.findall(nodes.raw):
        html[:] = [nodes.Text(EXPLORER.sub(without_frames, html.astext()))]


def visit_image(writer: Any, node: nodes.image) -> None:
    """A picture loads when it is reached. Its room is kept, so that no text jumps."""
    file, attributes = Path(writer.builder.srcdir, node["uri"]), 'loading="lazy"'
    has_a_size = node.attributes.keys() & {"width", "height", "scale"}
    if not has_a_size and file.suffix == ".png" and (size := get_image_size(str(file))):
        attributes += f' width="{size[0]}" height="{size[1]}"'
    type(writer).visit_image(writer, node)
    writer.body[-1] = writer.body[-1].replace("<img ", f"<img {attributes} ", 1)


def visit_fold(writer: Any, node: HideCodeCellNode) -> None:
    """Say "Show the code" where MyST-NB says "Show code cell source"."""
    writer.body.append(f'<details class="admonition hide {" ".join(node["classes"])}"><summary>')
    for state, prompt in (("collapsed", node["prompt_show"]), ("expanded", node["prompt_hide"])):
        verb, _, kind = prompt.partition(" code cell ")
        words = f"{verb} {FOLDS[kind]}" if kind in FOLDS else prompt
        writer.body.append(f'<p class="{state} admonition-title">{writer.encode(words)}</p>')
    writer.body.append("</summary>\n")


def depart_fold(writer: Any, node: HideCodeCellNode) -> None:
    writer.body.append("</details>\n")

"""Write every page again after a change to what one page shows of another.

Sphinx writes only the pages that were edited. But each has the others' titles in its sidebar, the
glossary's meanings in its text, and links to headings that may be gone.

A preview cannot wait for that. It only marks the pages, and has each written when it is asked for.
"""

from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from course_lm.files import write_whole
from course_lm.publishing.sphinx.glossary import glossaries, read_terms


def setup(app: Sphinx) -> None:
    app.add_config_value("course_is_a_preview", False, "")
    app.connect("env-updated", pages_to_write_again)
    app.connect("html-page-context", note_written)


def stale_mark(html: Path) -> Path:
    return html.with_name(f"{html.name}.stale")


def note_written(app: Sphinx, page: str, *_: object) -> None:
    stale_mark(Path(app.outdir, f"{page}.html")).unlink(missing_ok=True)


def pages_to_write_again(app: Sphinx, env: Any) -> list[str]:
    outline = [
        {page: contents.astext() for page, contents in env.tocs.items()},
        dict(env.get_domain("std").anonlabels),
        dict(env.get_domain("std").labels),
        dict(env.get_domain("math").equations),
        [env.all_docs[page] for page in glossaries(app)],  # when each was last read
    ]
    if outline == getattr(env, "course_outline", None):
        return []
    env.course_outline, env.course_terms = outline, list(read_terms(app))
    if not app.config.course_is_a_preview:
        return sorted(env.found_docs)
    for page in env.found_docs:
        write_whole(stale_mark(Path(app.outdir, f"{page}.html")), "")
    return []

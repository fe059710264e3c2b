"""The Sphinx extension that ``_config.yml`` loads. Its parts are in the folder ``sphinx``."""

from sphinx.application import Sphinx

PARTS = ("assets", "passages", "outputs", "glossary", "search", "outline")


def setup(app: Sphinx) -> dict[str, bool]:
    for part in PARTS:
        app.setup_extension(f"course_lm.publishing.sphinx.{part}")
    return {"parallel_read_safe": False}

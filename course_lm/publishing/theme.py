"""A Sphinx extension with the book's own styles and scripts. ``_config.yml`` loads it."""

from pathlib import Path
from typing import Any

from markupsafe import escape

from course_lm.publishing.third_party import write_typeface


def setup(app: Any) -> dict[str, bool]:
    app.connect("config-inited", add_static_folder)
    app.connect("build-finished", add_typeface)
    app.connect("html-page-context", drop_thebe, priority=900)
    app.connect("html-page-context", escape_titles, priority=900)
    app.add_js_file("reading.js", loading_method="defer")
    for name in ("typeface.css", "look.css", "course.css"):
        app.add_css_file(name)
    app.add_js_file("course.js", loading_method="defer")
    app.setup_extension("course_lm.publishing.sphinx.assets")
    return {"parallel_read_safe": True}


def add_static_folder(app: Any, config: Any) -> None:
    static = Path(__file__).with_name("static")
    config.html_static_path.append(str(static))
    config.html_favicon = config.html_favicon or str(static / "icon.svg")


def add_typeface(app: Any, error: Exception | None) -> None:
    if not error and app.builder.format == "html":
        write_typeface(Path(app.outdir, "_static"))


def escape_titles(app: Any, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """The theme writes these into some pages as they are."""
    for name in context.keys() & {"docstitle", "pagetitle"}:
        context[name] = escape(context[name])


def drop_thebe(app: Any, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Thebe would run cells on an outside server. It is unused, and its scripts throw an error."""
    for assets in ("script_files", "css_files"):
        context[assets][:] = [
            asset
            for asset in context[assets]
            if "thebe" not in f"{asset.filename} {asset.attributes}".lower()
        ]

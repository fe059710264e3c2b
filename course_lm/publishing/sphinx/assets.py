"""A Sphinx extension that gives each page the answer boxes' and the progress's scripts."""

from typing import Any

SCRIPTS = tuple(f"study-{name}.js" for name in ("files", "storage", "answers", "progress", "boxes"))
"""Each uses those before it. They are not modules, which a page opened from disk cannot load."""
STORAGE_THAT_FORGETS = (
    "<script>try { localStorage.length } catch { Object.defineProperty(window, 'localStorage', "
    "{ value: { getItem: () => null, setItem() {}, removeItem() {} } }) }</script>"
)


def setup(app: Any) -> dict[str, bool]:
    app.add_css_file("study.css")
    for name in SCRIPTS:
        app.add_js_file(name, loading_method="defer")
    app.connect("html-page-context", guard_storage)
    return {"parallel_read_safe": True}


def guard_storage(app: Any, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """Where storage is blocked, the theme's scripts would stop. Only the meta tags precede them."""
    context["metatags"] = context.get("metatags", "") + STORAGE_THAT_FORGETS

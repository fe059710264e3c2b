"""Read the files that a course is written in: settings, notebooks and Markdown."""

import json
from pathlib import Path
from typing import Any

from course_lm.errors import CourseError


def read_yaml(path: Path) -> dict[str, Any]:
    import yaml

    try:
        settings = yaml.safe_load(path.read_bytes())
    except (OSError, yaml.YAMLError) as error:
        raise CourseError(f"{path} cannot be read: {error}") from None
    if not isinstance(settings, dict):
        raise CourseError(f"{path} must hold settings, each written as 'name: value'.")
    return settings


def read_notebook_json(path: Path) -> dict[str, Any]:
    try:
        return parse_notebook(path.read_bytes(), str(path))
    except OSError as error:
        raise CourseError(f"{path} cannot be read as a notebook: {error}") from None


def parse_notebook(content: bytes, name: str) -> dict[str, Any]:
    """Return a notebook in which every cell has an id, and its source as one text."""
    try:
        notebook = json.loads(content)
        notebook.setdefault("metadata", {})
        for position, cell in enumerate(notebook["cells"]):
            cell["source"] = "".join(cell["source"])
            cell.setdefault("id", f"cell-{position}")
            cell.setdefault("metadata", {})
        notebook["nbformat_minor"] = max(5, notebook["nbformat_minor"])
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise CourseError(f"{name} cannot be read as a notebook: {error}") from None
    return notebook


def stamp(path: Path) -> tuple[int, int]:
    """Return what changes when a file is saved."""
    status = path.stat()
    return status.st_mtime_ns, status.st_size


def source_of(path: Path) -> str:
    """Return a page's text. For a notebook, that is all its cells, without their outputs."""
    if path.suffix == ".ipynb":
        return "\n\n".join(cell["source"] for cell in read_notebook_json(path)["cells"])
    try:
        return path.read_text("utf-8-sig")
    except UnicodeError:
        raise CourseError(f"{path} is not in UTF-8. Save it again with that encoding.") from None

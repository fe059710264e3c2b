"""The speaker's notes: a cell whose slide type is Notes, or a part of a cell's ``slide``."""

from typing import Any

from course_lm.errors import CourseError
from course_lm.teaching.notebook.cells import Cell

SHOWN_TO_THE_CLASS = ("title", "points", "answer")


def slide_type(cell: Cell) -> str:
    """Return what was chosen as the cell's Slide Type in Jupyter, such as ``notes``."""
    return (cell["metadata"].get("slideshow") or {}).get("slide_type") or ""


def without_notes(cell: Cell) -> Cell:
    """Keep only what is known to be for the class, so that a misspelt "note" stays private too."""
    if "slide" not in cell["metadata"]:
        return cell
    slide = slide_of(cell)
    shown = {part: slide[part] for part in SHOWN_TO_THE_CLASS if part in slide}
    return cell | {"metadata": cell["metadata"] | {"slide": shown}}


def slide_of(cell: Cell) -> dict[str, Any]:
    slide = cell["metadata"]["slide"]
    if not isinstance(slide, dict) or not isinstance(slide.get("points", []), list):
        raise CourseError(
            f"In the cell that starts {cell['source'][:40]!r}, write the metadata as "
            '"slide": {"title": "...", "points": ["...", "..."], "notes": "..."}'
        )
    return slide

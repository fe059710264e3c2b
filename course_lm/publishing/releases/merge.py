"""Join an instructor's changes and a release's changes to one file, as git joins two branches.

Each function takes what both began from (``base``), then ``mine``, and then the ``new`` one. Where
both changed the same place, mine stays, and the release's change is added to ``conflicts``.
"""

import difflib
from collections.abc import Iterator
from typing import Any, NamedTuple

from course_lm.publishing.edition.exercise_cells import digest, is_an_exercise, stamp_exercises
from course_lm.publishing.releases.record import as_written
from course_lm.teaching.notebook.cells import Cell, Notebook


class Conflict(NamedTuple):
    base: str
    mine: str
    new: str


def stretches(base: list[str], mine: list[str], new: list[str]) -> Iterator[list[list[str]]]:
    """Cut the three at the items that all of them share, and yield their parts side by side."""
    in_mine, in_new = places_in(base, mine), places_in(base, new)
    shared = [(place, in_mine[place], in_new[place]) for place in in_mine if place in in_new]
    b = m = n = 0
    for at_base, at_mine, at_new in shared:
        yield [base[b:at_base], mine[m:at_mine], new[n:at_new]]
        yield [[base[at_base]]] * 3
        b, m, n = at_base + 1, at_mine + 1, at_new + 1
    yield [base[b:], mine[m:], new[n:]]


def places_in(base: list[str], other: list[str]) -> dict[int, int]:
    blocks = difflib.SequenceMatcher(None, base, other, autojunk=False).get_matching_blocks()
    return {block.a + step: block.b + step for block in blocks for step in range(block.size)}


def merge_text(base: str, mine: str, new: str, conflicts: list[Conflict]) -> str:
    merged = []
    for was, ours, theirs in stretches(base.split("\n"), mine.split("\n"), new.split("\n")):
        joined = join(was, ours, theirs)
        if joined is None:
            conflicts.append(Conflict(*map("\n".join, (was, ours, theirs))))
        merged += ours if joined is None else joined
    return "\n".join(merged)


def join(base: list[str], mine: list[str], new: list[str]) -> list[str] | None:
    """Two changes go together if one of them only adds lines before or after the place."""
    if mine == base or new in (base, mine):
        return new if mine == base else mine
    for adding, other in ((mine, new), (new, mine)):
        if adding[: len(base)] == base:
            return other + adding[len(base) :]
        if adding[-len(base) :] == base:
            return adding[: -len(base)] + other
    return None


def merge_settings(base: Any, mine: Any, new: Any, conflicts: list[Conflict]) -> Any:
    """Merge metadata key by key. None stands for a key that is absent."""
    if mine == base or new in (base, mine):
        return new if mine == base else mine
    if isinstance(mine, dict) and isinstance(new, dict):
        was = base if isinstance(base, dict) else {}
        merged = {
            key: merge_settings(was.get(key), mine.get(key), new.get(key), conflicts)
            for key in mine | new
        }
        return {key: value for key, value in merged.items() if value is not None}
    conflicts.append(Conflict(*(str(each or "") for each in (base, mine, new))))
    return mine


def merge_cell(base: Cell, mine: Cell, new: Cell, conflicts: list[Conflict]) -> Cell:
    if mine["cell_type"] == "markdown" or mine["source"] == base["source"]:
        source = merge_text(base["source"], mine["source"], new["source"], conflicts)
    else:  # two edits to one piece of code may each be right, and be wrong together
        source = merge_settings(base["source"], mine["source"], new["source"], conflicts)
    metadata = merge_settings(base["metadata"], mine["metadata"], new["metadata"], conflicts)
    is_untouched = all(mine.get(part) == base.get(part) for part in ("outputs", "attachments"))
    fits_the_new = source == new["source"] and mine["cell_type"] == base.get("cell_type")
    with_its_outputs = new if fits_the_new and (is_untouched or source != mine["source"]) else mine
    return with_its_outputs | {"id": new["id"], "source": source, "metadata": metadata}


def merge_notebook(
    base: Notebook, mine: Notebook, new: Notebook, conflicts: list[Conflict]
) -> Notebook:
    was, ours, theirs = (own_cells(notebook) for notebook in (base, mine, new))
    ours = with_released_ids(ours, was)
    cells = []
    for name in order_of_cells(list(was), list(ours), list(theirs)):
        if name in ours and name in theirs:
            start = was.get(name, {"source": "", "metadata": {}})
            cells.append(merge_cell(start, ours[name], theirs[name], conflicts))
        elif name not in was:
            cells.append(ours.get(name) or theirs[name])
        elif (left := ours.get(name) or theirs.get(name)) and is_changed(left, was[name]):
            texts = (each.get(name, {}).get("source", "") for each in (was, ours, theirs))
            conflicts.append(Conflict(*texts))  # one has deleted what the other has changed
            if name in ours:
                cells.append(left)
    about = [notebook["metadata"].get("course_lm") for notebook in (base, mine, new)]
    metadata = mine["metadata"].copy()
    if merged := merge_settings(about[0], about[1], about[2], conflicts):
        metadata["course_lm"] = merged
    return mine | {"cells": cells + exercise_cells(base, mine, new), "metadata": metadata}


def is_changed(cell: Cell, base: Cell) -> bool:
    return as_written(cell) != as_written(base)


def own_cells(notebook: Notebook) -> dict[str, Cell]:
    """Return the cells by id. A pasted cell can have its original's id, and is given another."""
    cells: dict[str, Cell] = {}
    for place, cell in enumerate(notebook["cells"]):
        if not is_an_exercise(cell):
            name = f"{cell['id'][:50]}-{place}" if cell["id"] in cells else cell["id"]
            cells[name] = cell | {"id": name}
    return cells


def with_released_ids(mine: dict[str, Cell], base: dict[str, Cell]) -> dict[str, Cell]:
    """Some editors give every cell a new id. Such a cell is known by its text."""
    lost = {cell["source"]: name for name, cell in base.items() if name not in mine}
    cells = {}
    for name, cell in mine.items():
        if name not in base and (like := difflib.get_close_matches(cell["source"], lost, 1, 0.8)):
            name = lost.pop(like[0])
        cells[name] = cell
    return cells


def order_of_cells(base: list[str], mine: list[str], new: list[str]) -> list[str]:
    """Keep the release's order unless the instructor has moved cells.

    A cell that only the other has goes after the one that it follows there.
    """
    has_moved = [name for name in mine if name in base] != [name for name in base if name in mine]
    order, other = (mine.copy(), new) if has_moved else (new.copy(), mine)
    for place, name in enumerate(other):
        if name not in order:
            order.insert(order.index(other[place - 1]) + 1 if place else 0, name)
    return order


def exercise_cells(base: Notebook, mine: Notebook, new: Notebook) -> list[Cell]:
    """None of these was edited. Those that follow the instructor's own exercises stay."""
    was, ours, theirs = (list(filter(is_an_exercise, each["cells"])) for each in (base, mine, new))
    if list(map(digest, was)) == list(map(digest, theirs)):
        return ours
    if list(map(digest, was)) == list(map(digest, ours)):
        return theirs
    stamp_exercises(ours)  # the release that explained them is about to go
    return ours

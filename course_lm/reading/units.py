"""Find numbers that carry their unit, such as ``10 kg``, and durations such as ``3:20:15``."""

import re
from collections import defaultdict

import numpy as np

from course_lm.arrays import Vector
from course_lm.errors import CourseError, list_choices, list_some
from course_lm.reading.cells import Text, is_gap
from course_lm.reading.doubts import Doubts
from course_lm.spellings import DURATION, WITH_UNIT, is_number

SECONDS_IN = {"seconds": 1, "minutes": 60, "hours": 3600}
ORDINALS = {"st", "nd", "rd", "th"}


def unit_of(cell: str) -> str | None:
    """Return a cell's unit, in one spelling for ``1 Year`` and ``2 years``."""
    parts = WITH_UNIT.fullmatch(cell)
    if not parts or is_number(cell) or not is_number(parts["number"]):
        return None
    unit = parts["unit"].rstrip(".")
    if unit[0] in "mM" and len(unit) == 2:  # mM and mm, or mW and MW, are not the same
        return unit
    return unit.lower().removesuffix("s") if len(unit) > 2 else unit.lower()


def without_unit(column: Text, unit: str) -> Text:
    """Take a unit out of the cells that have it."""
    wanted = unit_of(f"1 {unit}")

    def number(cell: str) -> str:
        parts = WITH_UNIT.fullmatch(cell)
        return parts["number"] if parts and wanted and unit_of(cell) == wanted else cell

    return column.rewritten(number)


def read_durations(column: Text, unit: str, gaps: list[str], doubts: Doubts) -> Vector:
    if unit not in SECONDS_IN:
        raise CourseError(f"{column.name!r} holds durations. {list_choices(SECONDS_IN)}")
    times = [DURATION.fullmatch(cell.replace(",", ".")) for cell in column.cells]
    seconds = [3600 * int(t[1]) + 60 * int(t[2]) + float(t[3]) if t else np.nan for t in times]
    odd = [c for c, time in zip(column.cells, times, strict=True) if not (time or is_gap(c, gaps))]
    for cell in odd[:100]:
        doubts.add_odd_cell(column, cell, "is not hours:minutes:seconds")
    return np.array(seconds)[column.codes] / SECONDS_IN[unit]


def query_unit(column: Text, gaps: list[str], doubts: Doubts) -> str | None:
    """Ask about cells that carry a unit. Return the one to read on with, if that is clear."""
    name = column.name
    keeps = f"If these are labels, give text={[name]}."
    if column.mostly(DURATION.fullmatch, gaps):
        times = [time for cell in column.cells if (time := DURATION.fullmatch(cell))]
        if all(len(time[1]) == 2 and int(time[1]) < 24 for time in times):
            return None  # times of day, as a clock writes them
        fault = f"is a duration: units= makes it seconds, minutes or hours. {keeps}"
        doubts.add_cell(column, column.where(DURATION.fullmatch), fault, units={name: "seconds"})
        return "seconds"
    if not column.mostly(lambda cell: unit_of(cell) or is_number(cell), gaps):
        return None
    if not re.search(r"°|[^\W\d_]", "".join(set(column.cells) - set(gaps))):
        return None  # plain numbers, which need no look at each cell
    found = defaultdict(list)
    for cell in column.cells:
        if (parts := WITH_UNIT.fullmatch(cell)) and (unit := unit_of(cell)):
            found[unit].append(parts)
    if not found or are_labels(found, is_among_numbers=column.mostly(is_number, gaps)):
        return None
    if len(found) > 1:
        fault = f"has one of several units: {list_some(found)}. Write all in one unit. {keeps}"
        doubts.add_cell(column, column.where(unit_of), fault)
        return None
    unit = next(iter(found.values()))[0]["unit"]
    fault = f"is a number with a unit. {keeps}"
    doubts.add_cell(column, column.where(unit_of), fault, units={name: unit})
    return unit


def are_labels(found: dict[str, list[re.Match[str]]], is_among_numbers: bool) -> bool:
    """``1a, 1b, 2a``, ``1st, 2nd`` and ``1 low, 2 high`` name things. So may one ``3a`` in 1, 2."""
    every = [parts for cells in found.values() for parts in cells]
    if any(not parts["number"].isdigit() for parts in every):
        return False
    is_joined = not any(parts["space"] for parts in every)
    if is_joined and (found.keys() <= ORDINALS or any(re.search(r"\d", unit) for unit in found)):
        return True
    if is_joined and all(len(unit) == 1 for unit in found):
        return len(found) > 1 or is_among_numbers
    return not is_among_numbers and len(every) == len(found)

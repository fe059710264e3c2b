"""Refuse rows that are about the data and not part of it: totals, means, notes and units."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from course_lm.arrays import Matrix
from course_lm.reading.cells import Grid, distinct, is_text

TOTAL = r"(?:sub-? ?)?totals?|totaal|totale|sum|summe|somme|gesamt"
STATISTIC = r"mean|average|avg|median|mittelwert|moyenne|gemiddelde|st(?:d|d?\.? ?dev)\.?"
NAMES_A_TOTAL = re.compile(rf"(?:{TOTAL})\b.*|.*\b(?:{TOTAL}):?", re.IGNORECASE)
IS_A_SUMMARY = re.compile(rf"(?:grand |overall )?(?:{TOTAL}|{STATISTIC})(?: ?\(.*\))?:?", re.I)
IS_A_NOTE = re.compile(r"(?:sources?|notes?|n\.?b\.?) ?:.*|\*+ ?\w+ .*|\(\d+ rows?\)", re.I)
LAST_ROWS = 8


def refuse_other_rows(table: pd.DataFrame, grid: Grid) -> None:
    words = [column for _, column in table.items() if is_text(column)]
    numbers = [column.to_numpy() for _, column in table.items() if not is_text(column)]
    found = dict.fromkeys(notes(table, words), "a note")
    if any(np.isfinite(values[:1000]).any() for values in numbers):
        places = [*closing_summaries(numbers, words), *subtotals(numbers, words)]
        found |= dict.fromkeys(places, "a row of totals or means")
        first = grid.as_typed([table.index[0]])[table.index[0]]
        if len(numbers) > 1 and not "".join(first).strip("-–—"):
            found[0] = "a row of units"
    elif words and all(column.name in column.cat.categories for column in words):
        again = np.logical_and.reduce([column == column.name for column in words])
        found |= dict.fromkeys(np.flatnonzero(again).tolist(), "the header again")
    if found:
        row = table.index[min(found)]
        raise grid.error(
            row,
            f"this looks like {found[min(found)]}, not an observation. Delete it, or give "
            f"skip_lines=[{grid.line(row)}]. If it is an observation, give totals=False.",
        )


def last_places(n_rows: int) -> range:
    return range(max(2, n_rows - LAST_ROWS), n_rows)


def summed(numbers: list[Matrix], rows: slice) -> Matrix:
    """Return each column's sum, and its count of values."""
    found = []
    with np.errstate(all="ignore"):
        for values in (column[rows] for column in numbers):
            if not np.isfinite(total := values.sum(dtype=float)):
                values = values[np.isfinite(values)]
                total = values.sum()
            found.append((total, len(values)))
    return np.transpose(found)


def closing_summaries(numbers: list[Matrix], words: list[pd.Series]) -> Iterator[int]:
    """Near the end, a label used once gives a summary away. Without a label its values must."""
    places = last_places(len(numbers[0]))
    sums, counts = summed(numbers, slice(places.start))
    for place in places:
        values, given = summed(numbers, slice(place, place + 1))
        labels = [(column, column.iloc[place]) for column in words if pd.notna(column.iloc[place])]
        named = any(IS_A_SUMMARY.fullmatch(cell) and (c == cell).sum() == 1 for c, cell in labels)
        is_sum = (values != 0) & np.isclose(values, sums, rtol=1e-4, atol=0)
        is_mean = (values != 0) & np.isclose(values * counts, sums, rtol=1e-2, atol=0)
        lost_its_label = not labels and (bool(words) or given.sum() < len(numbers))
        if place == places[-1] and lost_its_label:
            adds_up = is_sum.any() or (bool(words) and is_mean.sum() == given.sum() > 0)
        else:
            adds_up = is_sum.sum() >= max(2, given.sum() - (place > 3))
        if named or (adds_up and place > 2):
            yield place
        sums, counts = sums + values, counts + given


def subtotals(numbers: list[Matrix], words: list[pd.Series]) -> Iterator[int]:
    """Anywhere, "North Total" must add up. "Total knee" is a treatment like any other."""
    for column in words:
        cells = distinct(column)
        if not re.search("tota|sum|somme|gesamt", "\n".join(cells).lower()):
            continue
        labels = [cell for cell in cells if NAMES_A_TOTAL.fullmatch(cell)]
        start = 0
        for place in np.flatnonzero(column.isin(labels))[:3].tolist():
            values, given = summed(numbers, slice(place, place + 1))
            sums, _ = summed(numbers, slice(start, place))
            adds_up = (values != 0) & np.isclose(values, sums, rtol=5e-3, atol=0)
            if place - start > 1 and 2 * adds_up.sum() >= max(1, given.sum()):
                yield place
            start = place + 1


def notes(table: pd.DataFrame, words: list[pd.Series]) -> Iterator[int]:
    """Near the end: "Source: ...", or one lone cell after a gap or as long as a sentence."""
    for place in last_places(len(table)) if words and table.shape[1] > 1 else ():
        if pd.isna(cell := words[0].iloc[place]):
            continue
        is_first = words[0].name == table.columns[0]
        is_lone = place == len(table) - 1 and table.iloc[place : place + 1].count().sum() == 1
        after_a_gap = table.index[place] > table.index[place - 1] + 1
        if (is_first and IS_A_NOTE.fullmatch(cell)) or (
            is_lone and (after_a_gap or ": " in cell or len(cell.split()) > 3)
        ):
            yield place

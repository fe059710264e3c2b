"""Refuse rows that are about the data and not part of it: units, totals, means and notes."""

import re

import numpy as np
import pandas as pd

from course_lm.arrays import Vector
from course_lm.data.cells import Grid

TOTAL = re.compile(r"(?:grand |sub-? ?)?(?:totals?|totaal|totale|gesamt|summe)\b.{0,15}", re.I)
SUMMARY = re.compile(r"(?:sum|mean|average|avg|all|overall)\b.{0,15}", re.IGNORECASE)
LAST_ROWS = 4
SEARCHED_ROWS = 10_000


def refuse_other_rows(table: pd.DataFrame, grid: Grid) -> None:
    numbers = table.select_dtypes("number")
    words = table.drop(columns=numbers.columns)
    found = dict.fromkeys(summary_rows(numbers, words), "a row of totals or means")
    if table.shape[1] > 1 and table.iloc[0].isna().all():  # dashes for "no unit"
        found[table.index[0]] = "a row of units"
    if is_note(table):
        found[table.index[-1]] = "a note"
    if found:
        row = min(found)
        raise grid.error(
            row,
            f"this looks like {found[row]}, not an observation. Delete it, or give "
            f"skip_lines=[{grid.line(row)}]. If it is an observation, give totals=False.",
        )


def summary_rows(numbers: pd.DataFrame, words: pd.DataFrame) -> list[int]:
    if not numbers.shape[1]:
        return []
    rows = []
    for _, column in words.tail(SEARCHED_ROWS).items():
        labels = [cell for cell in column.dropna().unique() if TOTAL.fullmatch(str(cell))]
        if labels and column.isin(labels).mean() < 0.5 and not is_level(column, labels, numbers):
            rows.append(column.isin(labels).idxmax())
    sums, counts = np.transpose([sum_and_count(c.to_numpy()) for _, c in numbers.items()])
    for place in range(len(numbers) - 1, max(1, len(numbers) - 1 - LAST_ROWS), -1):
        values = numbers.iloc[place].to_numpy(float)
        given = np.isfinite(values)
        sums, counts = sums - np.where(given, values, 0), counts - given
        is_sum = given & (values != 0) & np.isclose(values, sums, rtol=1e-4, atol=0)
        is_mean = given & np.isclose(values * counts, sums, rtol=1e-2, atol=0)
        cells = words.iloc[place]
        is_labelled = any(SUMMARY.fullmatch(str(cell)) for cell in cells)
        lost_its_label = len(cells) and cells.isna().all() and place > 2
        if (
            (is_labelled and (is_sum.sum() == given.sum() > 0 or is_mean.sum() == given.sum() > 0))
            or (lost_its_label and is_sum.any())
            or (place > 3 and is_sum.sum() >= max(2, given.sum() - 1))
        ):
            rows.append(numbers.index[place])
    return rows


def sum_and_count(values: Vector) -> tuple[float, int]:
    with np.errstate(all="ignore"):
        if np.isfinite(total := values.sum(dtype=float)):
            return total, len(values)
        return values[np.isfinite(values)].sum(), int(np.isfinite(values).sum())


def is_level(column: pd.Series, labels: list[str], numbers: pd.DataFrame) -> bool:
    """A total is the largest value. "Total knee replacement" is a treatment like any other."""
    if any(
        len(label.split()) == 1 or label.lower().startswith(("grand", "sub")) for label in labels
    ):
        return False
    rows = column.index[column.isin(labels)]
    return not (numbers.loc[rows].max() > numbers.drop(index=rows).max()).all()


def is_note(table: pd.DataFrame) -> bool:
    """A last row with one cell, set apart by a gap or written as a sentence."""
    last = table.iloc[-1].dropna()
    if len(table) < 3 or table.shape[1] < 2 or len(last) != 1 or not isinstance(last.iloc[0], str):
        return False
    after_a_gap = table.index[-1] > table.index[-2] + 1
    return after_a_gap or ":" in last.iloc[0] or len(last.iloc[0].split()) > 3

"""Find the rows that are about the data and not part of it: units, summaries and notes."""

import re
import warnings
from collections.abc import Callable, Iterator

import numpy as np

from course_lm.arrays import Positions, Vector
from course_lm.reading.cells import Text
from course_lm.spellings import is_number

TOTAL = r"(?:sub-? ?)?totals?|totaal|totale|sum|summe|somme|gesamt"
MEAN = r"means?|averages?|avg|mittelwert|durchschnitt|moyenne|gemiddelde|media|promedio"
SPREAD = r"st(?:d|d?\.? ?dev\w*)|standard deviation"
STATISTICS: dict[str, Callable[[Vector], list]] = {
    TOTAL: lambda x: [x.sum()],
    MEAN: lambda x: [x.mean()],
    "median": lambda x: [np.median(x)],
    rf"{SPREAD}|s\.?d": lambda x: [x.std(ddof=1), x.std()],
    r"s\.?e\.?m?|error": lambda x: [x.std(ddof=1) / len(x) ** 0.5],
    "var|variance": lambda x: [x.var(ddof=1), x.var()],
    "min|minimum|lowest|max|maximum|highest|range": lambda x: [x.min(), x.max(), np.ptp(x)],
    "n|count|anzahl": lambda x: [len(x)],
}
"""By the word in a row's label, what its numbers might be."""
NAMES_A_STATISTIC = re.compile(rf"\b(?:{'|'.join(STATISTICS)})\b", re.IGNORECASE)
IS_A_SUMMARY = re.compile(
    rf"(?:grand |overall |class )?(?:{TOTAL}|{MEAN}|median|{SPREAD})\.?(?: ?\(.*\))?:?", re.I
)
IS_A_NOTE = re.compile(r"(?:sources?|notes?|n\.?b\.?) ?:.*|\*+ ?\w+ .*|\(\d+ rows?\)", re.I)
LAST_ROWS = 8


def other_rows(texts: dict[str, Text], numbers: dict[str, Vector], records: Positions) -> dict:
    """Say what each such row seems to be. ``texts`` has the cells as typed, of any column."""
    found: dict[int, str] = {}
    if numbers:
        with warnings.catch_warnings(action="ignore"):  # about statistics of too few values
            summaries = [*labelled_summaries(texts, numbers, records)]
            summaries += closing_sums(texts, numbers)
        found = dict.fromkeys(summaries, "a row of totals, means or the like")
        first = [texts[name].at(0) if name in texts else "0" for name in numbers]
        if len(first) > 1 and all(first) and not any(map(is_number, first)) and is_units(first):
            found[0] = "a row of units"
    if texts and all(name in column.cells for name, column in texts.items()):
        again = np.all([column.where(name.__eq__) for name, column in texts.items()], axis=0)
        found |= dict.fromkeys(np.flatnonzero(again).tolist(), "the header again")
    return found | dict.fromkeys(closing_notes(texts, numbers, records), "a note")


def is_units(cells: list[str]) -> bool:
    """``mg,kg`` and ``-,-`` are units, but ``NA,NA`` is an observation."""
    return not all(re.fullmatch(r"\W?n\W?a\W?n?|null|\.+|\?", cell, re.I) for cell in cells)


def agrees(shown: float, exact: float) -> bool:
    """8.67 agrees with 8.6667, as it would if it were rounded."""
    decimals = len(f"{shown:.10f}".rstrip("0").partition(".")[2])
    return abs(shown - exact) <= min(0.51 * 10.0**-decimals, 0.05 * abs(exact)) + 1e-9 * abs(exact)


def labelled_summaries(
    texts: dict[str, Text], numbers: dict[str, Vector], records: Positions
) -> Iterator[int]:
    """``SD`` or ``North Total`` must be that of the rows above. South Dakota's numbers are not."""
    for column in texts.values():
        cells = column.cells if len(column.cells) < 5000 else column[-2000:].cells
        labels = {cell for cell in cells if len(cell) < 40 and NAMES_A_STATISTIC.search(cell)}
        if not labels:
            continue
        is_labelled = column.where(labels.__contains__)
        # A group starts under a summary, or under a row that was empty or skipped.
        is_cut = np.append(True, is_labelled[:-1] | (np.diff(records) > 1))
        starts = np.flatnonzero(is_cut & ~is_labelled)
        for label in sorted(labels)[:500]:
            rows = np.flatnonzero(column.codes == column.cells.index(label)).tolist()
            hits = 0
            for row in rows[:20]:
                group = starts[starts < row][-1:].tolist()
                spans = [*group, 0] if row >= len(records) - 2 * LAST_ROWS else group
                above = (start + np.flatnonzero(~is_labelled[start:row]) for start in spans)
                hits += any(summarises(label, row, span, numbers) for span in above)
            is_closing = rows[0] >= max(2, len(records) - LAST_ROWS) and len(rows) == 1
            if 2 * hits > len(rows[:20]) or (is_closing and IS_A_SUMMARY.fullmatch(label)):
                yield from rows


def summarises(label: str, row: int, above: Positions, numbers: dict[str, Vector]) -> bool:
    named = [f for words, f in STATISTICS.items() if re.search(rf"\b(?:{words})\b", label, re.I)]
    agreed = [
        any(agrees(column[row], exact) for statistic in named for exact in statistic(values))
        for column in numbers.values()
        if np.isfinite(column[row]) and len(values := column[above][np.isfinite(column[above])]) > 1
    ]
    return 2 * sum(agreed) > len(agreed)


def closing_sums(texts: dict[str, Text], numbers: dict[str, Vector]) -> Iterator[int]:
    """Near the end, a row that adds up the others is a total, in any language or with no label."""
    size = len(next(iter(numbers.values())))
    start = max(2, size - LAST_ROWS)
    sums = np.array([np.nansum(column[:start]) for column in numbers.values()], float)
    words = [column for name, column in texts.items() if name not in numbers]
    for row in range(start, size):
        values = np.array([column[row] for column in numbers.values()], float)
        given = np.isfinite(values).sum()
        matches = ((values != 0) & np.isclose(values, sums, rtol=1e-4, atol=0)).sum()
        if row == size - 1 and not any(c.at(row) for c in words) and (words or given < len(values)):
            adds_up = matches > 0 or (words and summarises("mean", row, np.arange(row), numbers))
        else:
            adds_up = matches >= max(2, given - 1 if row > 3 else given)  # an id need not add up
        if adds_up and row > 2:
            yield row
        sums += np.nan_to_num(values)


def closing_notes(texts: dict[str, Text], numbers: dict[str, Vector], records: Positions) -> list:
    """``Source: FAO``, or at the very end lone cells after a gap or as long as a sentence."""
    notes: list[int] = []
    last = range(max(2, len(records) - LAST_ROWS), len(records))
    for row in reversed(last) if texts and len(texts | numbers) > 1 else ():
        first, *others = [cell for column in texts.values() if (cell := column.at(row))] or [""]
        is_lone = not others and not any(np.isfinite(column[row]) for column in numbers.values())
        is_last = row + len(notes) == len(records) - 1
        is_apart = records[row] > records[row - 1] + 1 or ": " in first or first.count(" ") > 2
        is_named = IS_A_NOTE.fullmatch(next(iter(texts.values())).at(row))
        notes += [row] if is_named or (is_lone and is_last and is_apart) else []
    return notes

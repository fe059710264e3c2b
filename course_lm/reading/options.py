"""Check the options of ``read_data``, and hold what they say of each column's cells."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from course_lm.errors import CourseError, require_choice, require_count, suggest
from course_lm.spellings import MISSING, NUMBER, to_number

EVERY_COLUMN = "*"


@dataclass(frozen=True)
class Said:
    """What the caller has said about cells, by column."""

    missing: dict[str, list]
    keep: dict[str, list]
    replace: Mapping[str, Mapping]
    units: Mapping[str, str]
    text: list[str]

    @classmethod
    def of(cls, missing: Any, keep: Any, replace: Any, units: Any, text: list[str]) -> "Said":
        if not is_dict_of(Mapping, replace):
            raise CourseError('Give replace by column, as in {"sex": {"male": "Male"}}.')
        if not is_dict_of(str, units):
            raise CourseError('Give units by column, as in {"mass": "kg"}.')
        gaps, kept = by_column(missing), by_column(keep)
        if gaps.get(EVERY_COLUMN) == []:  # nothing is a gap but an empty cell
            kept[EVERY_COLUMN] = [*kept.get(EVERY_COLUMN, []), *MISSING]
        return cls(gaps, kept, replace, units, text)

    def require_among(self, names: list[str]) -> None:
        shared = [name for name in [*self.missing, *self.keep] if name != EVERY_COLUMN]
        for name in [*shared, *self.replace, *self.units, *self.text]:
            if name not in names:
                raise CourseError(f"There is no column {name!r}. {suggest(name, names)}")

    def marks(self, name: str) -> list[str]:
        """Return what the caller calls a gap in a column. Its own list comes before ``keep``."""
        shared = [str(mark) for mark in self.missing.get(EVERY_COLUMN, [])]
        own = [str(mark) for mark in self.missing.get(name, [])]
        return own + [mark for mark in shared if mark not in self.kept(name)]

    def kept(self, name: str) -> list[str]:
        return [str(cell) for key in (EVERY_COLUMN, name) for cell in self.keep.get(key, [])]

    def gaps(self, name: str) -> list[str]:
        """Return the caller's marks of a gap, and the usual ones that are not real values."""
        return self.marks(name) + [mark for mark in MISSING if mark not in self.kept(name)]

    def changes(self, name: str) -> dict[str, str]:
        changes = self.replace.get(name, {})
        return {str(old): "" if new is None else str(new) for old, new in changes.items()}

    def needs_text(self, name: str) -> bool:
        """Tell whether a column's cells must be seen as they were typed."""
        return name in self.text or name in self.replace


def is_dict_of(kind: type, option: Any) -> bool:
    return isinstance(option, Mapping) and all(isinstance(each, kind) for each in option.values())


def as_cells(option: Any) -> Any:
    """Return a list, or a dict of lists, to which a suggested call can add."""
    if isinstance(option, Mapping):
        return {name: as_list(cells) for name, cells in option.items()}
    return None if option is None else as_list(option)


def by_column(cells: Any) -> dict[str, list]:
    return {EVERY_COLUMN: cells} if isinstance(cells, list) else dict(cells or {})


def numbers_among(cells: list[str]) -> list[float]:
    return [to_number(cell, ".") for cell in cells if NUMBER["."].fullmatch(cell)]


def as_list(option: Any) -> list:
    is_many = isinstance(option, Collection) and not isinstance(option, str)
    return list(option) if is_many else [option]


def check_options(path: object, sep: str = ",", names: Sequence[str] = (), **given: Any) -> None:
    if not isinstance(path, str | os.PathLike):
        raise CourseError(f"Give the file's path, not a {type(path).__name__}.")
    if not isinstance(sep, str) or len(sep.encode()) != 1 or sep in '"\r\n':
        raise CourseError(f'sep must be one character, such as ";" or "\\t", not {sep!r}.')
    if len(set(as_list(names))) != len(names):
        raise CourseError("names must be a list, with no name twice.")
    if given.get("dayfirst") not in (None, True, False):
        raise CourseError(f"dayfirst must be True or False, not {given['dayfirst']!r}.")
    require_choice("decimal", given.get("decimal", "."), (".", ","))
    require_count("header", given.get("header", 1), 1, 100_000)
    for line in given.get("skip_lines", ()):
        require_count("A line to skip", line, 1, 10**9)

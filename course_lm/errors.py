"""How the module tells you that something is wrong."""

import difflib
import sys
import traceback
import warnings
from collections.abc import Collection, Iterable
from numbers import Integral
from pathlib import Path
from typing import Any

PACKAGE_FOLDER = str(Path(__file__).parent)


class CourseError(ValueError):
    """Bad input. The message gives the value, the fault and the way out.

    Examples
    --------
    >>> try:
    ...     clm.load_data("lake")
    ... except clm.CourseError as error:
    ...     print(error)
    There is no data set 'lake'. Did you mean 'lakes'?
    """

    def _render_traceback_(self) -> list[str]:
        """A notebook shows this in place of the traceback: the student's lines, not ours."""
        places = traceback.extract_tb(self.__traceback__)
        ours = [place.filename.startswith(PACKAGE_FOLDER) for place in places]
        theirs = places[: ours.index(True)] if any(ours) else places
        lines = [
            f"Line {place.lineno}{'' if place.name == '<module>' else f', in {place.name}'}: "
            f"{place.line}"
            for place in theirs
            if place.line and "site-packages" not in place.filename
        ]
        return [*lines[-5:], "", f"CourseError: {self}"]


class CourseWarning(UserWarning):
    """A result that needs a second look, such as a prediction far from the data.

    Examples
    --------
    >>> import warnings
    >>> fit = clm.lm("CWD.BASA ~ RIP.DENS", clm.load_data("lakes"))
    >>> with warnings.catch_warnings(action="ignore", category=clm.CourseWarning):
    ...     far_away = fit.predict({"RIP.DENS": 5000})
    """


def warn(message: str) -> None:
    """Give a CourseWarning that points at the caller's line, not at ours."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(PACKAGE_FOLDER):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, CourseWarning, stacklevel=level)


def list_some(items: Collection[Any], limit: int = 5) -> str:
    """Spell out the first few items and count the rest."""
    shown = ", ".join(str(item) for item, _ in zip(items, range(limit), strict=False))
    return shown if len(items) <= limit else f"{shown} and {len(items) - limit:,} more"


def name_rows(labels: Collection[Any]) -> str:
    """Return "row 3" or "rows 3, 8"."""
    return f"{'row' if len(labels) == 1 else 'rows'} {list_some(labels)}"


def suggest(word: object, known: Iterable[str]) -> str:
    """Return a sentence that offers the nearest known word, or else the choices."""
    by_lower_case = {name.lower(): name for name in known}
    close = difflib.get_close_matches(str(word).lower()[:100], by_lower_case, n=1)
    if close:
        return f"Did you mean {by_lower_case[close[0]]!r}?"
    return list_choices(by_lower_case.values())


def suggest_method(word: object, known: Collection[str]) -> str:
    """The same for methods and functions, where a near name is often another thing.

    HAC is not a misspelt HC3, nor median a misspelt mean. So only a slip in a long word is mended.
    """
    typed = str(word).lower()[:100]
    for name in known:
        likeness = difflib.SequenceMatcher(None, typed, name.lower()).ratio()
        is_near = likeness > 0.85 or (len(typed) > 4 and name.startswith(typed))
        if likeness == 1 or (len(name) > 6 and is_near):
            return f"Did you mean {name!r}?"
    return list_choices(known)


def list_choices(known: Collection[str]) -> str:
    names = [repr(name) for name in known]
    return f"The choices are: {list_some(names, 30)}." if names else "There are none."


def require_choice(option: str, value: object, choices: Collection[str]) -> None:
    """Refuse a value that is not one of an option's choices."""
    if not isinstance(value, str) or value not in choices:
        raise CourseError(f"{option} cannot be {value!r}. {suggest_method(value, choices)}")


def require_count(option: str, value: Any, lowest: int, highest: int) -> int:
    """Refuse a value that is not a whole number within bounds."""
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if not whole or not lowest <= int(value) <= highest:
        raise CourseError(
            f"{option} must be a whole number from {lowest:,} to {highest:,}, not {value!r}."
        )
    return int(value)

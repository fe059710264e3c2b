"""How the module tells you that something is wrong."""

import difflib
import sys
import traceback
import warnings
from collections.abc import Collection, Iterable
from numbers import Integral
from pathlib import Path
from types import FrameType
from typing import Any

PACKAGE_FOLDER = str(Path(__file__).parent)
LONGEST = 400
"""How many characters are shown of a line, or of another library's message."""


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

    has_been_shown = False

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback. The second time, ``%tb`` asks for all."""
        if self.has_been_shown:
            return "".join(traceback.format_exception(self)).splitlines()
        self.has_been_shown = True
        return short_traceback(self)


class CourseWarning(UserWarning):
    """A result that needs a second look, such as a prediction far from the data.

    Examples
    --------
    >>> import warnings
    >>> fit = clm.lm("CWD.BASA ~ RIP.DENS", clm.load_data("lakes"))
    >>> with warnings.catch_warnings(action="ignore", category=clm.CourseWarning):
    ...     far_away = fit.predict({"RIP.DENS": 5000})
    """


def short_traceback(error: BaseException) -> list[str]:
    """Return the student's own lines that led to an error, and its message."""
    frames, places = (
        traceback.walk_tb(error.__traceback__),
        traceback.extract_tb(error.__traceback__),
    )
    lines = [
        f"Line {place.lineno}{'' if place.name == '<module>' else f', in {place.name}'}: "
        f"{cut_short(place.line)}"
        for (frame, _), place in zip(frames, places, strict=False)
        if place.line and is_students(frame)
    ]
    message = str(error) if isinstance(error, CourseError) else cut_short(str(error).strip())
    if isinstance(error, SyntaxError) and error.text:
        start, text = f"Line {error.lineno}: ", error.text.strip()
        place_in_text = (error.offset or 1) - 1 - error.text.index(text)
        lines += [start + cut_short(text), " " * (len(start) + min(place_in_text, LONGEST)) + "^"]
        message = error.msg
    return [*lines[-5:], "", f"{type(error).__name__}: {message}".removesuffix(": ")]


def is_students(frame: FrameType) -> bool:
    """Tell whether code is in a notebook's cell, or in a file beside the notebook."""
    is_in_a_cell = frame.f_globals.get("__name__") == "__main__"
    return is_in_a_cell or Path(frame.f_code.co_filename).parent == Path().absolute()


def cut_short(text: str) -> str:
    return text if len(text) <= LONGEST else f"{text[:LONGEST]} ..."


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


def raise_all(opening: str, faults: list[str], limit: int = 20) -> None:
    """Name every fault at once, if there is any, so that one more try is enough."""
    if faults:
        rest = [f"And {len(faults) - limit:,} more."] if len(faults) > limit else []
        raise CourseError("\n  ".join([opening, *faults[:limit], *rest]))

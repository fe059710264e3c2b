"""Show an error in a notebook as the student's line, the message, and a line of advice."""

import sys
from contextlib import suppress
from types import TracebackType
from typing import Any

from course_lm.display.advice.attributes import about_an_attribute
from course_lm.display.advice.labels import about_a_label
from course_lm.display.advice.mistake import Mistake
from course_lm.display.advice.names import about_a_name
from course_lm.display.advice.notation import about_notation
from course_lm.display.advice.values import about_a_value
from course_lm.errors import CourseError, short_traceback

ADVISERS = (about_notation, about_a_name, about_an_attribute, about_a_label, about_a_value)


def shorten_errors(shell: Any) -> None:
    shell.set_custom_exc((Exception, KeyboardInterrupt), show_error)


def show_error(
    shell: Any, kind: type, error: BaseException, place: TracebackType, tb_offset: object = None
) -> None:
    sys.last_type, sys.last_value, sys.last_traceback = kind, error, place  # for %tb and %debug
    lines = short_traceback(error)
    if isinstance(error, CourseError):
        error.has_been_shown = True
    elif advice := advice_on(error, shell.user_ns):
        lines += ["", f"Advice: {advice}"]
    shell._showtraceback(kind, error, lines)


def advice_on(error: BaseException, variables: dict[str, Any]) -> str | None:
    # Advice looks at whatever objects a student has. A failure there must not hide their error.
    with suppress(Exception):
        mistake = Mistake(error, variables)
        return next(filter(None, (adviser(mistake) for adviser in ADVISERS)), None)
    return None

"""A doubt that only a person can settle. Until then there is no total."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Hold:
    reason: str
    options: tuple[str, ...]
    """The options of ``course-lm decide``, any one of which settles it."""


SET_TOTAL = '--total N --reason "..."'


def set_points(question: str) -> str:
    return f'--question {question} --points N --reason "..."'

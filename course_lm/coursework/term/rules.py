"""How a term's grade is made up: from ``term.toml``, or from a list of folders."""

import math
import re
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from course_lm.coursework.assign.assignment import read_toml
from course_lm.errors import CourseError, require_count

Positive = Annotated[float, Meta(gt=0, lt=1e9)]
Percent = Annotated[float, Meta(ge=0, le=100)]
ADVICE = {
    "unknown field `(scale|boundaries|roster|pass_mark)`": "Put it above the first [[part]].",
    "got `object` - at `..(scale|boundaries)": 'Put a grade such as "1.3" in quotes.',
}


class Source(Struct, frozen=True, forbid_unknown_fields=True):
    """A folder of grades or, with a ``column``, a table of marks."""

    file: str
    column: str = ""
    out_of: Positive | None = None
    id_column: str = ""
    sheet: str | None = None
    encoding: str | None = None
    weight: Positive = 1
    """Within its part."""

    def __post_init__(self) -> None:
        if bool(self.column) != bool(self.out_of):
            raise ValueError("a table of marks needs both a column and its out_of")

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.file, self.sheet, self.column]))


class Part(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    weight: Positive
    grades: Annotated[list[str | Source], Meta(min_length=1)]
    drop_lowest: int = 0
    resit: list[str | Source] = []
    minimum: Percent | None = None

    def __post_init__(self) -> None:
        require_count("drop_lowest", self.drop_lowest, 0, len(self.grades) - 1)
        if 0 < (self.minimum or 0) <= 1:
            raise ValueError("minimum is in percent, so write 45 for 45%")

    @property
    def sources(self) -> list[Source]:
        return [Source(each) if isinstance(each, str) else each for each in self.grades]

    @property
    def resits(self) -> list[Source]:
        return [Source(each) if isinstance(each, str) else each for each in self.resit]


class Term(Struct, frozen=True, forbid_unknown_fields=True):
    parts: Annotated[list[Part], Meta(min_length=1)] = msgspec.field(name="part")
    scale: Positive | dict[str, Percent] = 100
    """The highest grade, or each letter with the percentage from which it is given."""
    boundaries: dict[str, Percent] | None = None
    """Another name for a scale of letters."""
    pass_mark: Positive | None = None
    """On a scale of numbers. Half of the scale, unless it is given."""
    roster: str = ""

    def __post_init__(self) -> None:
        if len({part.name for part in self.parts}) < len(self.parts):
            raise ValueError("two parts have the same name")
        if isinstance(self.scale, dict):
            if max(self.scale.values(), default=0) <= 1:
                raise ValueError("boundaries are in percent, so write 85 for 85%")
            if 0 not in self.scale.values() or len(set(self.scale.values())) < len(self.scale):
                raise ValueError(
                    "each letter needs a boundary of its own, and the lowest must be 0"
                )
        elif (self.pass_mark or 0) > self.scale:
            raise ValueError("pass_mark is above the scale")

    @property
    def limits(self) -> dict[str, float]:
        """The totals at which the grade changes, in percent and from the highest, by name."""
        if isinstance(self.scale, dict):
            return dict(sorted(self.scale.items(), key=lambda letter: -letter[1]))
        return {"the pass mark": 100 * (self.pass_mark or self.scale / 2) / self.scale}


def read_term(path: Path) -> Term:
    try:
        term = msgspec.convert(read_toml(path), Term)
        if term.boundaries and term.scale != 100:
            raise CourseError(f"{path} has both a scale and boundaries. Remove one.")
        return replace(term, scale=term.boundaries, boundaries=None) if term.boundaries else term
    except CourseError:
        raise
    except ValueError as error:
        fault = re.sub(r"part\[(\d+)\]", lambda n: f"part {int(n[1]) + 1}", str(error))
        advice = next((advice for sign, advice in ADVICE.items() if re.search(sign, fault)), "")
        raise CourseError(f"{path}: {fault.replace('$.', '')}. {advice}".strip()) from None


def term_of(folders: list[Path], weights: list[float], drop: int) -> Term:
    """Return a term of one part, which has no name."""
    weights = weights or [1] * len(folders)
    if len(weights) != len(folders) or not all(0 < weight < math.inf for weight in weights):
        raise CourseError(
            f"--weights needs a number above 0 for each of the {len(folders)} folders."
        )
    require_count("--drop-lowest", drop, 0, len(folders) - 1)
    sources = (Source(str(f), weight=weight) for f, weight in zip(folders, weights, strict=True))
    return Term([Part("", 1, list(sources), drop)])

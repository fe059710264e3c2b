"""What a folder's facts last came to. The next run compares with it, and the term adds it up."""

from enum import StrEnum

from msgspec import Struct


class Status(StrEnum):
    GRADED = "graded"
    AWAITING_MARKS = "awaiting-marks"
    OVERRIDDEN = "overridden"
    EXCUSED = "excused"
    HELD = "held"
    ABSENT = "absent"
    MISSING = "missing"
    NEVER_RUN = "never-run"
    DUPLICATE = "duplicate"
    DISPUTED = "disputed"
    NOT_A_NOTEBOOK = "not-a-notebook"
    CORRUPT = "corrupt"
    OVERSIZED = "oversized"
    WRONG_ASSIGNMENT = "wrong-assignment"

    def is_final(self, total: float | None) -> bool:
        """Tell whether a total with this status may go to a platform, or into the term."""
        return total is not None and self != Status.AWAITING_MARKS


class Line(Struct, frozen=True):
    """One student's grade."""

    lasting_id: str
    """Their id in other assignments."""
    name: str
    total: float | None
    status: Status
    aliases: list[str] = []
    """Their email address and login, by which a table of marks may know them."""


class Summary(Struct, frozen=True):
    assignment: str
    """The key's stamp."""
    out_of: float
    lines: dict[str, Line]
    sources: dict[str, str] = {}
    """The digest of each file that it rests on, by its path from the folder of grades."""
    amendments: int = 0
    """How many the key had had."""

"""What Moodle and Canvas share: which grades to send back, on the platform's scale."""

import csv
import io
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from course_lm.coursework.platforms.tables import Listed
from course_lm.spellings import NUMBER, to_number

EXCUSED = "EX"


@dataclass(frozen=True)
class Sent:
    """Who handed in a file, by the name that the platform gave it."""

    name: str
    number: str
    is_late: bool = False


@dataclass
class Platform:
    """One assignment's column, in a worksheet or a gradebook that was downloaded."""

    students: list[Listed]
    grade_place: int = -1
    maximum: str = ""
    late: set[str] = field(default_factory=set)
    submitted: set[str] = field(default_factory=set)
    """The numbers of those who, as far as the file shows, handed something in."""
    locked: set[str] = field(default_factory=set)
    """The numbers of those whose grade an upload cannot change."""

    def scaled(self, share: float) -> str:
        """Return a grade with two decimals, in the platform's own decimal mark."""
        most = as_number(self.maximum) or 0
        mark = "," if self.maximum[-3:-2] == "," else "."
        return f"{min(share, 1) * most + 1e-9:.2f}".replace(".", mark)


def as_number(cell: str) -> float | None:
    mark = "," if "," in cell[-3:] else "."
    return to_number(cell, mark) if NUMBER[mark].fullmatch(cell) else None


def as_upload(rows: Iterable[Iterable[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def as_zip(files: Mapping[str, str | bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()

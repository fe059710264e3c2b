"""What a grades folder remembers: every file handed in, every mark read, and every decision.

Each run grades from the ledger, so no run depends on which files it was given.
"""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypedDict

from course_lm.coursework.key import Key, derive
from course_lm.coursework.submissions import Submission
from course_lm.errors import CourseError

FORMAT = 1
NAME = "ledger.json"
KEPT = "handed-in"


class Mark(TypedDict):
    """A written answer that was put on a sheet, and what was last read there."""

    student: str
    question: str
    answer: str
    share: float | None
    """The mark over its maximum, so that it outlives a change in the question's points."""
    comment: str
    sheet: str


class Decision(TypedDict):
    student: str
    kind: str
    """``file``, ``total``, ``points``, ``excused`` or ``on-time``."""
    question: str
    value: Any
    reason: str
    date: str


@dataclass
class Ledger:
    assignment: str
    runs: int = 0
    late_penalty: float = 0
    """In percent of the points earned."""
    files: list[Submission] = field(default_factory=list)
    marks: dict[str, Mark] = field(default_factory=dict)
    decisions: list[Decision] = field(default_factory=list)
    grades: dict[str, tuple[float | None, str]] = field(default_factory=dict)
    """Each student's total and status in the last gradebook."""
    written: dict[str, str] = field(default_factory=dict)
    """The digest of each gradebook file, to notice changes made in it by hand."""
    platform: dict[str, Any] | None = None
    """The last worksheet or gradebook given, so that the upload follows every regrade."""

    def as_text(self) -> str:
        return json.dumps({"format": FORMAT, **vars(self), "files": list(map(vars, self.files))})


def read_ledger(out: Path, key: Key) -> Ledger:
    stamp = derive(key["secret"], "grades").hex()[:16]
    ledger = Ledger(stamp)
    if (out / NAME).is_file():
        ledger = ledger_in(out / NAME)
    elif (out / ".assignment").is_file():  # a folder from before there was a ledger
        ledger.assignment = (out / ".assignment").read_text("utf-8").partition("\n")[0]
    if ledger.assignment != stamp or (out / "key.json").exists():
        raise CourseError(f"{out} holds another assignment's files. Give --out a new folder.")
    return ledger


def ledger_in(path: Path) -> Ledger:
    try:
        stored = json.loads(path.read_bytes())
        if (version := stored.pop("format")) > FORMAT:
            raise CourseError(f"{path} is from a newer release (format {version}). Upgrade.")
        return Ledger(**stored | {"files": [Submission(**file) for file in stored["files"]]})
    except CourseError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise CourseError(f"{path} is damaged ({error}). Restore it from a backup.") from None

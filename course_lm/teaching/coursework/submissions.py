"""Read the answers recorded in handed-in files. Nothing is run, and nothing is unpacked to disk."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from course_lm.errors import CourseError
from course_lm.teaching.answers import MAX_TEXT
from course_lm.teaching.check_table import Answer
from course_lm.teaching.homework import RECORD_TYPE

MAX_BYTES = 30_000_000
MAX_FILES = 50_000
VARIANT = re.compile(r"clm-[0-9a-f]{24}")
CLUTTER = re.compile(r"__MACOSX|\.ipynb_checkpoints|\.DS_Store|\._.*|Thumbs\.db|\.git.*")
Opener = Callable[[], IO[bytes]]


@dataclass
class Submission:
    file: str
    variant: str | None = None
    fault: str | None = None
    """``corrupt`` or ``oversized``."""
    answers: dict[str, Answer] = field(default_factory=dict)
    ignored: int = 0
    """Records that were damaged, or made in someone else's notebook."""


@contextmanager
def handed_in(place: Path) -> Iterator[list[tuple[str, Opener]]]:
    """Give the name of each file in a folder or a zip, with a way to open it."""
    if place.is_dir():
        paths = sorted(path for path in place.rglob("*") if path.is_file())
        yield worth_reading(
            [(p.relative_to(place).as_posix(), partial(p.open, "rb")) for p in paths]
        )
        return
    if place.suffix == ".ipynb" and place.is_file():
        yield worth_reading([(place.name, partial(place.open, "rb"))])
        return
    try:
        archive = zipfile.ZipFile(place)
    except (OSError, zipfile.BadZipFile):
        raise CourseError(f"{place} is not a folder, a notebook or a readable zip file.") from None
    with archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        yield worth_reading(
            [(member.filename, partial(archive.open, member)) for member in members]
        )


def worth_reading(files: list[tuple[str, Any]]) -> list[tuple[str, Opener]]:
    if len(files) > MAX_FILES:
        raise CourseError(f"There are {len(files):,} submissions; the limit is {MAX_FILES:,}.")
    return [f for f in files if not any(map(CLUTTER.fullmatch, PurePosixPath(f[0]).parts))]


def read_submission(name: str, opener: Opener) -> Submission:
    raw = b""
    try:
        with opener() as file:
            raw = file.read(MAX_BYTES + 1)
        if len(raw) <= MAX_BYTES and raw.startswith(b"PK\x03\x04"):
            raw = only_notebook_in(zipfile.ZipFile(io.BytesIO(raw)))
        if len(raw) <= MAX_BYTES:
            return read_notebook(name, json.loads(raw))
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error):
        pass  # unreadable, encrypted, or nested without end
    except (ValueError, LookupError, TypeError, AttributeError):
        pass  # not JSON, or not a notebook
    # The set-up cell comes first, so even a damaged file usually shows whose it is.
    variant = VARIANT.search(raw[:1_000_000].decode("latin-1"))
    fault = "oversized" if len(raw) > MAX_BYTES else "corrupt"
    return Submission(name, variant and variant[0], fault)


def only_notebook_in(archive: zipfile.ZipFile) -> bytes:
    """Some students zip their work."""
    files = worth_reading([(name, partial(archive.open, name)) for name in archive.namelist()])
    (opener,) = [opener for name, opener in files if name.endswith(".ipynb")]
    with opener() as file:
        return file.read(MAX_BYTES + 1)


def read_notebook(name: str, notebook: dict[str, Any]) -> Submission:
    cells = notebook["cells"]
    shown = [out.get("data", {}) for cell in cells for out in cell.get("outputs", [])]
    records = [r for data in shown if RECORD_TYPE in data for r in data[RECORD_TYPE]["records"]]
    set_up = [text for cell in cells if "Homework(" in (text := "".join(cell.get("source", "")))]
    stamp = notebook.get("metadata", {}).get("course_lm")
    # Pasted cells can bring another's variant along, so the stamp counts if anything bears it out.
    in_cells, stamped = VARIANT.findall(f"{set_up} {records}"), VARIANT.findall(str(stamp))
    variant = next(iter([v for v in stamped if v in in_cells] + in_cells + stamped), None)

    submission = Submission(name, variant)
    own = [record for record in records if is_sound(record) and record["variant"] == variant]
    submission.ignored = len(records) - len(own)
    for record in sorted(own, key=lambda record: datetime.fromisoformat(record["time"])):
        submission.answers[record["question"]] = record["answer"]
    return submission


def is_sound(record: Any) -> bool:
    match record:
        case {"variant": str(), "question": str(), "time": str(time), "answer": answer}:
            try:
                has_zone = datetime.fromisoformat(time).tzinfo is not None
            except ValueError:
                return False
            if isinstance(answer, list) and len(answer) <= 100:
                return has_zone and all(type(n) in (int, float) and abs(n) < 1e308 for n in answer)
            return has_zone and isinstance(answer, str) and len(answer) <= MAX_TEXT
    return False

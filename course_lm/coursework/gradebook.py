"""The gradebook, as a workbook and as CSV, and how it differs from the last one."""

import csv
import hashlib
import io
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from course_lm.coursework.decisions import in_words
from course_lm.coursework.key import Key, out_of
from course_lm.coursework.ledger import Ledger
from course_lm.coursework.scoring import Result
from course_lm.coursework.spreadsheets import as_csv, as_workbook
from course_lm.errors import CourseError, list_some

NAMES = ("gradebook.xlsx", "gradebook.csv")
Grade = tuple[float | None, str]


@dataclass(frozen=True)
class Change:
    name: str
    old: Grade
    new: Grade

    @property
    def is_a_fall(self) -> bool:
        was, now = self.old[0], self.new[0]
        return bool(was) and (now is None or now < (was or 0))

    def __str__(self) -> str:
        old, new = (
            f"{'no total' if total is None else f'{total:g}'} ({status})"
            for total, status in (self.old, self.new)
        )
        return f"{self.name}: was {old}, is {new}"


def changes_since(before: dict[str, Grade], results: list[Result]) -> list[Change]:
    """Return those who have lost points first."""
    changes = [
        Change(result.name, before[result.student], (result.total, result.status))
        for result in results
        if result.student in before and before[result.student][0] != result.total
    ]
    return sorted(changes, key=lambda change: not change.is_a_fall)


def gradebook_files(
    out: Path, key: Key, results: list[Result], ledger: Ledger
) -> dict[Path, bytes]:
    """Return the files to write. A gradebook that someone has changed by hand is kept beside."""
    table = gradebook_table(key, results)
    files, contents = {}, (as_workbook("Grades", table), as_csv(table).encode(errors="replace"))
    for name, content in zip(NAMES, contents, strict=True):
        path = out / name
        if path.is_file() and digest(path.read_bytes()) != ledger.written.get(name):
            copies = (out / "earlier" / f"{path.stem}-{n}{path.suffix}" for n in itertools.count(1))
            files[next(copy for copy in copies if not copy.exists())] = path.read_bytes()
        files[path], ledger.written[name] = content, digest(content)
    return files


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def gradebook_table(key: Key, results: list[Result]) -> list[list[object]]:
    ours = ["total", "out_of", "status", *(q["id"] for q in key["questions"]), "late", "notes"]
    theirs = list(dict.fromkeys(column for r in results for column in r.entry["details"]))
    theirs = [name for name in theirs if name == "name" or not repeats_the_id(name, results)]
    renamed = [f"roster {name}" if name in [*ours, "student_id"] else name for name in theirs]
    rows: list[list[object]] = [
        [
            result.student,
            *(result.entry["details"].get(column) for column in theirs),
            *(result.total, out_of(key), result.status),
            *([score.points for score in result.scores] or [None] * len(key["questions"])),
            "yes" if result.is_late else "",
            " ".join(notes_on(result)),
        ]
        for result in results
    ]
    return [["student_id", *renamed, *ours], *rows]


def repeats_the_id(column: str, results: list[Result]) -> bool:
    return all(r.entry["details"].get(column, "").lower() == r.student.lower() for r in results)


def notes_on(result: Result) -> Iterator[str]:
    yield from map(in_words, result.decisions.values())
    yield from result.work.notes
    if result.penalty:
        yield f"{result.penalty:g}% was taken off for lateness."
    for verdict, label in (("blank", "Nothing recorded for"), ("unmarked", "Not yet marked:")):
        if (names := result.questions_that_are(verdict)) and result.work.file:
            yield f"{label} {', '.join(names)}."


def grades_without_a_ledger(out: Path) -> dict[str, Grade]:
    """Read the gradebook of a folder that has no ledger, as the first release wrote it."""
    if not (path := out / "gradebook.csv").is_file():
        return {}
    rows = csv.DictReader(io.StringIO(path.read_text("utf-8-sig", errors="replace")))
    try:
        return {
            r["student_id"]: (float(r["total"]) if r["total"] else None, r["status"]) for r in rows
        }
    except (KeyError, ValueError, TypeError, csv.Error):  # it has been through a spreadsheet
        listed = out / ".assignment"
        students = listed.read_text("utf-8").split("\n")[1:] if listed.is_file() else []
        return dict.fromkeys(students, (None, "graded"))


def require_earlier_work(before: dict[str, Grade], results: list[Result], out: Path) -> None:
    """Such a folder has no copy of what was handed in, so it must be given that once more."""
    had_points = {s for s, (total, status) in before.items() if total or status == "graded"}
    if lost := [
        r.student
        for r in results
        if r.student in had_points and not r.work.file and not r.work.is_undecided
    ]:
        raise CourseError(
            f"{len(lost)} students graded in {out} have no answers among these submissions: "
            f"{list_some(lost)}. Name the earlier folders and zips too, this once. From then on "
            "their files are kept."
        )

"""A term's gradebook, from several folders of grades."""

import csv
import io
import math
from dataclasses import dataclass
from pathlib import Path

from course_lm.coursework import ledger
from course_lm.coursework.gradebook import digest
from course_lm.coursework.platforms import moodle
from course_lm.coursework.platforms.tables import Table
from course_lm.coursework.spreadsheets import as_csv, as_typed, as_workbook
from course_lm.errors import CourseError, require_count
from course_lm.files import write_whole

HEADER = ["student_id", "name"]


@dataclass(frozen=True)
class Grade:
    student: str
    name: str
    percent: float | None
    status: str


def write_totals(folders: list[Path], weights: list[float], drop: int, out: Path) -> list[str]:
    """Write each student's weighted mean of percentages. Return those who have no total."""
    weights = weights or [1] * len(folders)
    if len(weights) != len(folders) or not all(0 < weight < math.inf for weight in weights):
        raise CourseError(
            f"--weights needs a number above 0 for each of the {len(folders)} folders."
        )
    if len({folder.resolve() for folder in folders}) < len(folders):
        raise CourseError("A folder is named twice. To count it double, use --weights.")
    require_count("--drop-lowest", drop, 0, len(folders) - 1)
    if out.suffix.lower() not in (".csv", ".xlsx") or out.resolve().parent in map(
        Path.resolve, folders
    ):
        raise CourseError("--out must be a .xlsx or .csv file, outside the folders of grades.")
    books, names = [grades_in(folder) for folder in folders], [str(folder) for folder in folders]
    for name, book in zip(names, books, strict=True):
        if len(books) > 1 and all(key.startswith(moodle.anonymous_id("")) for key in book):
            raise CourseError(
                f"The ids in {name} hold for that assignment only. Reveal the students' "
                "identities in Moodle, and run grade there with --platform and a new worksheet."
            )
    everyone = {key: grade for book in books for key, grade in book.items()}
    rows: list[list[object]] = [[*HEADER, "total", *names, "notes"]]
    undecided = []
    for key, student in everyone.items():
        grades = [book.get(key, Grade("", "", None, "not enrolled")) for book in books]
        counted = {n: grade.percent for n, grade in enumerate(grades) if grade.percent is not None}
        notes = [f"{names[n]}: {g.status}." for n, g in enumerate(grades) if g.percent is None]
        total = None
        if counted and all(g.percent is not None or g.status == "excused" for g in grades):
            mean, kept = best_mean(counted, weights, max(1, len(counted) - drop))
            total = round(mean, 2)
            notes += [f"{names[n]}: dropped." for n in counted if n not in kept]
        else:
            undecided.append(student.student)
        percents = [None if grade.percent is None else round(grade.percent, 2) for grade in grades]
        rows.append([student.student, student.name, total, *percents, " ".join(notes)])
    write_whole(out, as_workbook("Term", rows) if out.suffix.lower() == ".xlsx" else as_csv(rows))
    return undecided


def best_mean(percents: dict[int, float], weights: list[float], keep: int) -> tuple[float, list]:
    """Keep the grades with the highest weighted mean. With weights, the lowest may do less harm."""
    mean = -1.0
    while True:  # the grades that pull hardest above a mean give a mean at least as high
        pull = {n: weights[n] * (percent - mean) for n, percent in percents.items()}
        kept = sorted(pull, key=pull.__getitem__, reverse=True)[:keep]
        better = sum(weights[n] * percents[n] for n in kept) / sum(weights[n] for n in kept)
        if better <= mean + 1e-12:
            return better, kept
        mean = better


def grades_in(folder: Path) -> dict[str, Grade]:
    if not (path := folder / "gradebook.csv").is_file():
        raise CourseError(f"There is no {path}. Give folders that course-lm grade wrote.")
    raw, kept = path.read_bytes(), folder / ledger.NAME
    again = CourseError(f"{path} was changed after grading. Run course-lm grade on it again.")
    record = ledger.ledger_in(kept) if kept.is_file() else None
    if record and record.written.get(path.name) != digest(raw):
        raise again
    grades, revealed = {}, behind_the_numbers(record) if record else {}
    try:
        for row in csv.DictReader(io.StringIO(raw.decode("utf-8-sig"))):
            student, name = (as_typed(row[column]) for column in HEADER)
            student, name = revealed.get(student, (student, name))
            is_final = row["total"] and row["status"] != "awaiting-marks"
            percent = 100 * float(row["total"]) / float(row["out_of"]) if is_final else None
            grades[student.casefold()] = Grade(student, name, percent, row["status"])
    except ZeroDivisionError:
        raise CourseError(f"{folder} is out of 0 points. Leave it out.") from None
    except (KeyError, ValueError, TypeError, csv.Error):
        raise again from None
    return grades


def behind_the_numbers(record: ledger.Ledger) -> dict[str, tuple[str, str]]:
    """Return the lasting id and the name for each id that is Moodle's participant number."""
    if not record.platform or not moodle.is_worksheet(table := Table(**record.platform["table"])):
        return {}
    return {
        passing: (row.id, row.name)
        for row in moodle.students_in(table) or []
        for passing in (row.cells[0], moodle.anonymous_id(row.number))
    }

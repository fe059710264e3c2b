"""A term's gradebook, from several folders of grades."""

import math
from pathlib import Path

from course_lm.coursework.lms.platform import PASSING_ID
from course_lm.coursework.spreadsheets import as_csv, as_workbook
from course_lm.coursework.store.folders import write_unless_changed
from course_lm.coursework.store.ledger import read_summary
from course_lm.coursework.store.summary import Status, Summary
from course_lm.errors import CourseError, require_count


def write_totals(folders: list[Path], weights: list[float], drop: int, out: Path) -> list[str]:
    """Write each student's weighted mean of percentages. Return those who have no total."""
    weights = weights or [1] * len(folders)
    if len(weights) != len(folders) or not all(0 < weight < math.inf for weight in weights):
        raise CourseError(
            f"--weights needs a number above 0 for each of the {len(folders)} folders."
        )
    require_count("--drop-lowest", drop, 0, len(folders) - 1)
    is_among_grades = out.resolve().parent in map(Path.resolve, folders)
    if out.suffix.lower() not in (".csv", ".xlsx") or is_among_grades:
        raise CourseError("--out must be a .xlsx or .csv file, outside the folders of grades.")
    books = read_books(folders)
    everyone = {
        line.lasting_id.casefold(): line for book in books.values() for line in book.lines.values()
    }
    rows = [
        [s.lasting_id, s.name, *row_of(name, books, weights, drop)] for name, s in everyone.items()
    ]
    table: list[list[object]] = [["student_id", "name", "total", *books, "notes"], *rows]
    is_workbook = out.suffix.lower() == ".xlsx"
    write_unless_changed(out, as_workbook("Term", table) if is_workbook else as_csv(table))
    return [str(row[0]) for row in rows if row[2] is None]


def read_books(folders: list[Path]) -> dict[str, Summary]:
    """Return each folder's grades, with its lines under ids that hold all term."""
    books: dict[str, Summary] = {}
    for folder in folders:
        book = read_summary(folder)
        lines = {line.lasting_id.casefold(): line for line in book.lines.values()}
        for name, other in books.items():
            if other.assignment == book.assignment:
                raise CourseError(
                    f"{name} and {folder} hold grades for the same assignment. Name one, and to "
                    "count it double use --weights."
                )
        if len(folders) > 1 and all(name.startswith(PASSING_ID) for name in lines):
            raise CourseError(
                f"The ids in {folder} hold for that assignment only. Reveal the students' "
                "identities in Moodle, and run grade there with --platform and a new worksheet."
            )
        if not book.out_of:
            raise CourseError(f"{folder} is out of 0 points. Leave it out.")
        books[str(folder)] = Summary(book.assignment, book.out_of, lines)
    return books


def row_of(
    student: str, books: dict[str, Summary], weights: list[float], drop: int
) -> list[object]:
    """Return the total, each percentage and the notes."""
    percents, notes, is_complete = {}, [], True
    for place, (name, book) in enumerate(books.items()):
        line = book.lines.get(student)
        if line and line.status.is_final(line.total):
            percents[place] = 100 * (line.total or 0) / book.out_of
        else:
            notes.append(f"{name}: {line.status if line else 'not enrolled'}.")
            is_complete &= line is not None and line.status == Status.EXCUSED
    total = None
    if percents and is_complete:
        total, kept = best_mean(percents, weights, max(1, len(percents) - drop))
        notes += [f"{list(books)[place]}: dropped." for place in percents if place not in kept]
    numbers = [total, *map(percents.get, range(len(books)))]
    return [*(number and round(number, 2) for number in numbers), " ".join(notes)]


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

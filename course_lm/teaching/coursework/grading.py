"""Grade a folder or a zip of handed-in notebooks."""

import itertools
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from tqdm import tqdm

from course_lm.errors import CourseError
from course_lm.teaching.coursework.files import claim_folder
from course_lm.teaching.coursework.key import read_key
from course_lm.teaching.coursework.marking import open_sheet, require_only
from course_lm.teaching.coursework.matching import match_files
from course_lm.teaching.coursework.reports import require_safe_to_replace, write_reports
from course_lm.teaching.coursework.scoring import Result, score_student
from course_lm.teaching.coursework.submissions import handed_in, read_submission


def grade(folder: Path, submissions: Sequence[Path], out: Path) -> tuple[list[Result], list[str]]:
    """Write the gradebook and the reports. Return the results, and the files that are nobody's."""
    key = read_key(folder)
    if any(out.resolve().is_relative_to(place.resolve()) for place in submissions):
        raise CourseError("The --out folder must not be inside the submissions.")
    sheets = {
        question["id"]: open_sheet(out / "marking", question)
        for question in key["questions"]
        if question["form"]["kind"] == "written"
    }
    require_only(out / "marking", sheets.values())
    with ExitStack() as stack:
        files = [file for place in submissions for file in stack.enter_context(handed_in(place))]
        progress = tqdm(files, "Grading", delay=1, disable=None)
        work, strays = match_files(key, itertools.starmap(read_submission, progress))
    results = [
        score_student(student, entry, work[student], key["questions"], sheets)
        for student, entry in key["students"].items()
    ]
    require_safe_to_replace(out, key, results)
    claim_folder(out)
    for sheet in sheets.values():
        sheet.save()
    write_reports(out, key, results, strays)
    return results, strays

"""Join a platform's rows to the class, and write the grades and feedback that go back to it."""

from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from course_lm.coursework import reports
from course_lm.coursework.key import Key, out_of
from course_lm.coursework.platforms import canvas, moodle
from course_lm.coursework.platforms.tables import EMAIL, Listed, Table
from course_lm.coursework.platforms.uploads import EXCUSED, as_number, as_zip
from course_lm.coursework.scoring import Result
from course_lm.coursework.senders import sent_by
from course_lm.coursework.submissions import Submission
from course_lm.errors import CourseError, list_some

NAMES = ("upload.csv", "feedback.zip")


@dataclass(frozen=True)
class Link:
    """A downloaded worksheet or gradebook, and each student's row in it."""

    name: str
    platform: moodle.Worksheet | canvas.Gradebook
    rows: dict[str, Listed]
    offered: dict[str, str]
    """By number, the grade last put in an upload since the download. It may stand there now."""

    @property
    def by_number(self) -> dict[str, str]:
        return {row.number: student for student, row in self.rows.items()}


def link_to(key: Key, stored: dict[str, Any]) -> Link:
    """``stored`` is the table, the chosen column and what was offered, as the ledger keeps them."""
    table = Table(**stored["table"])
    platform: moodle.Worksheet | canvas.Gradebook
    if canvas.is_gradebook(table):
        platform = canvas.read_gradebook(table, stored["column"], key["title"])
    elif moodle.is_worksheet(table):
        platform = moodle.read_worksheet(table)
    else:
        raise CourseError(
            f"{table.name} is neither this assignment's grading worksheet from Moodle, nor a "
            "gradebook from Canvas. Download one, and give it unedited."
        )
    known = {student.casefold(): student for student in key["students"]}
    for student, entry in key["students"].items():  # enrolled by another column, or by another file
        for column, cell in entry["details"].items():
            if EMAIL.fullmatch(cell) or (cell and column == "SIS Login ID"):
                known.setdefault(cell.casefold(), student)
    by_canvas_id = {entry["details"].get("ID"): s for s, entry in key["students"].items()}
    ids, rows = table.place_of(key["id_column"]) if key["id_column"] else None, {}
    for row in platform.students:
        own = known.get(row.cells[ids].casefold()) if ids is not None else None
        if (
            found := own
            or known.get(row.id.casefold())
            or known.get(moodle.anonymous_id(row.number))  # the names have since been revealed
            or by_canvas_id.get(row.details.get("ID", ""))
        ):
            if found in rows:
                raise CourseError(f"{table.name}, line {row.line}: {found} is listed twice.")
            rows[found] = row
    if not rows:
        raise CourseError(
            f"Nobody in {table.name} is in this assignment. The roster that you assigned with "
            "must share a column with it: the ids, or email addresses."
        )
    return Link(table.name, platform, rows, stored.setdefault("offered", {}))


def take_lateness(link: Link, files: list[Submission]) -> None:
    """Check that the numbers are this assignment's, and mark each student's latest files."""
    sent = [(file, by.number) for file in files if (by := sent_by(file.path))]
    numbers = {number for _, number in sent}
    unknown = numbers - {row.number for row in link.platform.students}
    if 2 * len(unknown) > len(numbers):
        raise CourseError(
            f"The submissions have numbers that are not in {link.name}, such as {min(unknown)}. "
            "Is it from another assignment or course? Nothing was changed."
        )
    latest = {number: file.place for file, number in sent}
    current = {(n, f.digest) for f, n in sent if f.place == latest[n] and not f.gone_since}
    for file, number in sent if isinstance(link.platform, moodle.Worksheet) else ():
        is_shown = (number, file.digest) in current and number in link.platform.submitted
        if is_shown and not file.is_timed_by_hand:
            file.is_late, file.is_timed_by_moodle = number in link.platform.late, True


def is_untimed(result: Result) -> bool:
    """Moodle's zip does not show lateness, and a worksheet from before the file cannot."""
    file = result.work.file
    if file is None or result.status == "overridden" or ("on-time", "") in result.decisions:
        return False
    return bool(moodle.sent_by(file.path)) and not (
        file.is_timed_by_moodle or file.is_timed_by_hand
    )


def files_to_return(
    link: Link, key: Key, results: list[Result], files: list[Submission], out: Path
) -> tuple[dict[Path, bytes], list[str]]:
    """Return the upload and the feedback, and what to tell the instructor."""
    grades, feedback = [], {}
    held: dict[str, list[str]] = {}
    is_moodle = isinstance(link.platform, moodle.Worksheet)
    uploads = {by.number: file for file in files if (by := sent_by(file.path))}
    for result in results:
        if reason := reason_to_hold(link, result):
            held.setdefault(f"Not in the upload, {reason}", []).append(result.name)
            continue
        row = link.rows[result.student]
        share = (result.total or 0) / (out_of(key) or 1)
        grade = EXCUSED if result.status == "excused" else link.platform.scaled(share)
        before = row.cells[link.platform.grade_place]
        is_new = grade != before and (grade == EXCUSED or as_number(grade) != as_number(before))
        if is_new or row.number in link.offered:
            grades.append((row, grade))
            link.offered[row.number] = grade
            if before and is_new:
                said = f"{result.name} from {before} to {grade}"
                held.setdefault("The upload changes grades that are there", []).append(said)
        if share > 1:
            held.setdefault("Cut to the platform's maximum", []).append(result.name)
        if is_moodle:
            feedback[moodle.name_in_zip(row, "feedback.html")] = reports.feedback_page(key, result)
        elif name := notebook_sent(row, result.work.file, uploads.get(row.number)):
            feedback[name] = reports.feedback_notebook(key, result)
        else:
            held.setdefault("Canvas has no notebook to attach feedback to", []).append(result.name)
    joined = {row.line for row in link.rows.values()}
    if strangers := [r.name or r.id for r in link.platform.students if r.line not in joined]:
        held[f"In {link.name}, but never assigned this homework"] = strangers
    upload, archive = (out / name for name in NAMES)
    steps = moodle.HOW_TO_RETURN if is_moodle else canvas.HOW_TO_RETURN
    notices = [f"{reason}: {list_some(names, 30)}." for reason, names in held.items()]
    if untimed := [result.name for result in results if is_moodle and is_untimed(result)]:
        notices.append(
            f"{link.name} is older than the work of {list_some(untimed)}, so it cannot show who "
            "was late. Download it again, and give it with --platform."
        )
    if grades and not feedback:
        notices.append(f"{archive} is empty, so leave out that step.")
    if grades:
        notices.append(steps.format(upload=upload, feedback=archive, count=len(grades)))
    elif feedback:
        notices.append(f"{link.name} has these grades already. Upload only {archive}.")
    else:
        notices.append("There is nothing to upload yet.")
    return {upload: link.platform.upload(grades), archive: as_zip(feedback)}, notices


def reason_to_hold(link: Link, result: Result) -> str | None:
    if (row := link.rows.get(result.student)) is None:
        return f"as they are not in {link.name}"
    before = row.cells[link.platform.grade_place]
    if result.status == "excused":
        is_moodle = isinstance(link.platform, moodle.Worksheet)
        return "as Moodle excuses only by Excluded in its gradebook" if is_moodle else None
    if result.total is None or result.status == "awaiting-marks":
        why = "the grade is undecided" if result.total is None else "a written answer has no mark"
        has_older = before or row.number in link.offered
        return f"as {why}" + (", though an older grade may stand there" if has_older else "")
    if row.number in link.platform.locked:
        return "as Moodle has locked or overridden the grade"
    if result.late_penalty and is_untimed(result):
        return "as the late penalty may apply"
    if before.upper() in (EXCUSED, "N/A"):
        return "as they are excused or not assigned there"
    if result.status == "missing" and (as_number(before) or row.number in link.platform.submitted):
        return "as the platform shows work or a grade, and no file of theirs was given"
    return None


def notebook_sent(row: Listed, *files: Submission | None) -> str | None:
    """Canvas attaches feedback to an upload of the student's, and gives it that file's name."""
    names = [
        PurePosixPath(file.path).name
        for file in files
        if file
        and (by := canvas.sent_by(f"/{PurePosixPath(file.path).name}"))
        and by.number == row.number
    ]
    return next((name for name in names if name.lower().endswith(".ipynb")), None)

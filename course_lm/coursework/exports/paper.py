"""Print an exam's versions and a marking scheme for each, and keep the key that grades them."""

import copy
import dataclasses
import importlib.util
import tempfile
from pathlib import Path

from markupsafe import Markup

from course_lm.course.markdown import inline, paragraphs
from course_lm.course.printing import find_chromium, print_to_pdf
from course_lm.coursework.assign.assignment import Assignment
from course_lm.coursework.assign.enrolment import correct_names, key_to_extend
from course_lm.coursework.assign.reruns import as_handed_out, require_same_students
from course_lm.coursework.collect.entries import ENTRY
from course_lm.coursework.exports.entry_sheet import entry_sheet
from course_lm.coursework.exports.posed import Posed
from course_lm.coursework.exports.versions import add_version, shared_answers
from course_lm.coursework.lms.platform import Roster
from course_lm.coursework.results.reports import PAGES
from course_lm.coursework.store.folders import claimed, has_been_changed, write_views, written_in
from course_lm.coursework.store.key import Entry, Key
from course_lm.coursework.store.key_file import NAME, write_key
from course_lm.errors import CourseError, list_some, require_count
from course_lm.extras import require_extra
from course_lm.teaching.exercises.answers import spell_answer, to_digits
from course_lm.teaching.exercises.check_table import Row
from course_lm.teaching.exercises.exhibits import as_html

MATHJAX = "sphinx-mathjax-offline"
MAX_VERSIONS = 1000


def write_exam(whole: Assignment, count: int, roster: Roster | None, out: Path) -> list[str]:
    """Write the papers, the schemes and the entry sheet. Return what the instructor should know."""
    require_count("--variants", count, 1, MAX_VERSIONS)
    assignment = whole.on_paper()
    left_out = [task.exercise.id for task in whole.tasks if task not in assignment.tasks]
    if not assignment.tasks:
        raise CourseError(
            f"Every question needs a computer: {list_some(left_out, 30)}. Choose some whose skill "
            'is "read output" or "read a plot".'
        )
    require_extra("book", MATHJAX)
    if not (chromium := find_chromium()):
        raise CourseError("Printing needs Chrome, Chromium or Edge. Set COURSE_LM_BROWSER to one.")
    notices = [f"Left out, as they need a computer: {', '.join(left_out)}."] if left_out else []
    with claimed(out, NAME):
        assignment, key = exam_key(assignment, count, roster, out, notices)
        files = print_exam(assignment, key, chromium, out)
        if has_been_changed(out / ENTRY):
            notices.append(
                f"{out / ENTRY} has been typed in, so it is left as it is. Add any new row."
            )
        else:
            files[ENTRY] = entry_sheet(key)
        if kept := write_views(out, files, written_in(out)):
            notices.append(f"What was there before is kept as {list_some(kept)}.")
    return notices


def exam_key(
    assignment: Assignment, count: int, roster: Roster | None, out: Path, notices: list[str]
) -> tuple[Assignment, Key]:
    """Add versions and students to the key. None that it has ever changes."""
    key = key_to_extend(assignment, roster.id_column if roster else "", out)
    if key.students and not key.versions:
        raise CourseError(f"{out} holds a homework. Give --out a new folder.")
    before = copy.deepcopy(key)
    if key.versions:
        assignment = as_handed_out(key, assignment, out)
        notices.append(f"The {len(key.versions)} version(s) in the key are printed as they were.")
    while len(key.versions) < count:
        add_version(key, assignment)
    if roster:
        if key.students:
            require_same_students(key, roster)
        correct_names(key, roster, notices)
        for student, details in roster.students.items():
            key.students.setdefault(student, Entry(student, details, {}, {}, ""))
    if key != before:
        write_key(out, key)
    if shared := shared_answers(key):
        notices.append(f"Note: every version has the same answer to {', '.join(shared)}.")
    return assignment, key


def posed_in(version: Entry, assignment: Assignment) -> list[Posed]:
    questions = []
    for task in assignment.tasks:
        name = task.exercise.id
        variant = task.exercise.variant_on(dict((version.data or {})[name]))
        as_in_the_key = dataclasses.replace(variant, rows=version.checks[name])
        questions.append(Posed(task, as_in_the_key, 1, version.letters.get(name, "")))
    return questions


def print_exam(assignment: Assignment, key: Key, chromium: str, out: Path) -> dict[str, bytes]:
    package = importlib.util.find_spec(MATHJAX)
    context = {
        "assignment": assignment,
        "versions": {code: posed_in(version, assignment) for code, version in key.versions.items()},
        "possible": key.out_of,
        "mathjax": next(
            Path(str(package and package.origin)).parent.rglob("tex-chtml.js")
        ).as_uri(),
        "exhibits": lambda posed: Markup(as_html(posed.variant.exhibits)),
        "spell": lambda posed, value: spell_answer(posed.variant.form, value, 5),
        "digits": to_digits,
        "margins": margins,
        "split_points": split_points,
    }
    files = {}
    with tempfile.TemporaryDirectory(dir=out) as folder:
        for name in ("papers", "schemes"):
            page, pdf = Path(folder, f"{name}.html"), Path(folder, f"{name}.pdf")
            template = PAGES.get_template(page.name)
            page.write_text(template.render(context, inline=inline, paragraphs=paragraphs), "utf-8")
            print_to_pdf(chromium, page, pdf)
            files[pdf.name] = pdf.read_bytes()
    return files


def split_points(points: float, steps: int) -> list[float]:
    """Share points among a rubric's steps, in whole points, or else halves, quarters..."""
    unit = 1.0
    while 0 < points < unit * steps:
        unit /= 2
    each, extra = divmod(int(points / unit), steps)
    shares = [unit * (each + 1 if step < extra else each) for step in range(steps)]
    shares[-1] += points - sum(shares)
    return shares


def margins(right: Row) -> list[str]:
    """Return each number's tolerance, or just one if they are all the same."""
    texts = [to_digits(tolerance, 4) for tolerance in right["tolerance"]]
    return texts if len(set(texts)) > 1 else texts[:1]

"""Print an exam's versions, and a marking scheme for each."""

import importlib.util
import secrets
import tempfile
from pathlib import Path

from markupsafe import Markup

from course_lm.course.markdown import inline, paragraphs
from course_lm.course.printing import find_chromium, print_to_pdf
from course_lm.coursework.assign.assignment import Assignment
from course_lm.coursework.exports.posed import pose
from course_lm.coursework.results.reports import PAGES
from course_lm.coursework.store.folders import claimed
from course_lm.errors import CourseError, list_some
from course_lm.extras import require_extra
from course_lm.files import contents_of, write_together
from course_lm.teaching.exercises.answers import spell_answer, to_digits
from course_lm.teaching.exercises.check_table import Row
from course_lm.teaching.exercises.exhibits import as_html

MATHJAX = "sphinx-mathjax-offline"


def write_exam(assignment: Assignment, count: int, out: Path) -> list[str]:
    """Write ``papers.pdf`` and ``schemes.pdf``. Return the questions that need a computer."""
    tasks = [task for task in assignment.tasks if not task.exercise.needs_computer]
    left_out = [task.exercise.id for task in assignment.tasks if task.exercise.needs_computer]
    if not tasks:
        raise CourseError(
            f"Every question needs a computer: {list_some(left_out, 30)}. Choose some whose skill "
            'is "read output" or "read a plot".'
        )
    require_extra("book", MATHJAX)
    if not (chromium := find_chromium()):
        raise CourseError("Printing needs Chrome, Chromium or Edge. Set COURSE_LM_BROWSER to one.")
    if contents_of(out):  # perhaps the only schemes for papers that were already sat
        raise CourseError(f"{out} holds other files. Give --out a new or empty folder.")
    versions = zip(*pose(tasks, count), strict=True)
    printing = "".join(secrets.choice("ACDEFHKMNPRTWXY") for _ in range(3))
    package = importlib.util.find_spec(MATHJAX)
    context = {
        "assignment": assignment,
        "versions": {f"{printing}-{n}": version for n, version in enumerate(versions, start=1)},
        "possible": sum(task.points for task in tasks),
        "mathjax": next(
            Path(str(package and package.origin)).parent.rglob("tex-chtml.js")
        ).as_uri(),
        "exhibits": lambda posed: Markup(as_html(posed.variant.exhibits)),
        "spell": lambda posed, value: spell_answer(posed.variant.form, value, 5),
        "digits": to_digits,
        "margins": margins,
    }
    files = {}
    with claimed(out, "schemes.pdf"), tempfile.TemporaryDirectory(dir=out) as folder:
        for name in ("papers", "schemes"):
            page, pdf = Path(folder, f"{name}.html"), Path(folder, f"{name}.pdf")
            template = PAGES.get_template(page.name)
            page.write_text(template.render(context, inline=inline, paragraphs=paragraphs), "utf-8")
            print_to_pdf(chromium, page, pdf)
            files[out / pdf.name] = pdf.read_bytes()
        write_together(files)
    return left_out


def margins(right: Row) -> list[str]:
    """Return each number's tolerance, or just one if they are all the same."""
    texts = [to_digits(tolerance, 4) for tolerance in right["tolerance"]]
    return texts if len(set(texts)) > 1 else texts[:1]

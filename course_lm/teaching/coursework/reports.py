"""Write the gradebook, each student's feedback page, and the class report."""

import io
import re
from base64 import b64encode
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from course_lm.display.marks import COLORS, plain
from course_lm.errors import CourseError
from course_lm.teaching.coursework.files import write_csv, write_whole
from course_lm.teaching.coursework.key import Key, Question, derive
from course_lm.teaching.coursework.scoring import Result


@dataclass(frozen=True)
class Tally:
    """How the class did on one question."""

    question: Question
    answered: int
    share: float | None
    """The share of the points earned, over the answers that have a mark."""
    slips: list[tuple[str, int]]


def stamp(key: Key) -> str:
    return derive(key["secret"], "grades").hex()[:16]


def handed_in_by(results: list[Result]) -> list[str]:
    return [result.student for result in results if result.status != "missing"]


def require_safe_to_replace(out: Path, key: Key, results: list[Result]) -> None:
    """Refuse to write over another assignment's grades, or a whole class's with a few late ones."""
    if not (out / ".assignment").is_file():
        return
    owner, *before = (out / ".assignment").read_text("utf-8").split("\n")
    if owner != stamp(key):
        raise CourseError(f"{out} holds another assignment's grades. Give --out a new folder.")
    lost = set(before) - set(handed_in_by(results))
    if len(lost) > max(3, len(before) / 2):
        raise CourseError(
            f"{len(lost)} students graded in {out} have no file among these submissions, and would "
            "get 0. Name every folder and zip in one command, the earlier ones too."
        )


def write_reports(out: Path, key: Key, results: list[Result], strays: list[str]) -> None:
    pages = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)
    pages.filters["with_code"] = with_code
    possible = sum(question["points"] for question in key["questions"])
    write_whole(out / ".assignment", "\n".join([stamp(key), *handed_in_by(results)]))
    for result in results:
        page = pages.get_template("feedback.html").render(key=key, result=result, possible=possible)
        write_whole(out / "feedback" / f"{result.student}.html", page)
    tallies = [tally(question, i, results) for i, question in enumerate(key["questions"])]
    report = pages.get_template("report.html").render(
        key=key,
        tallies=tallies,
        plot=success_plot(tallies),
        statuses=Counter(result.status for result in results).most_common(),
        doubtful=[result for result in results if result.notes],
        missing=[result.student for result in results if result.status == "missing"],
        strays=strays,
    )
    write_whole(out / "report.html", report)
    write_gradebook(out / "gradebook.csv", key, results, possible)


def write_gradebook(path: Path, key: Key, results: list[Result], possible: float) -> None:
    ours = ["total", "out_of", "status", *(q["id"] for q in key["questions"]), "notes"]
    theirs = list(dict.fromkeys(column for r in results for column in r.entry["details"]))
    renamed = [f"roster {name}" if name in [*ours, "student_id"] else name for name in theirs]
    rows = (
        [
            result.student,
            *(result.entry["details"].get(column) for column in theirs),
            *(result.total, possible, result.status),
            *([score.points for score in result.scores] or [None] * len(key["questions"])),
            " ".join(notes_on(result)),
        ]
        for result in results
    )
    write_csv(path, ["student_id", *renamed, *ours], rows)


def notes_on(result: Result) -> Iterator[str]:
    yield from result.notes
    for verdict, label in (("blank", "Nothing recorded for"), ("unmarked", "Not yet marked:")):
        if (names := result.questions_that_are(verdict)) and result.has_answers:
            yield f"{label} {', '.join(names)}."


def tally(question: Question, position: int, results: list[Result]) -> Tally:
    scores = [r.scores[position] for r in results if r.scores and r.scores[position].answer]
    marks = [score.points for score in scores if score.points is not None]
    share = sum(marks) / len(marks) / question["points"] if marks else None
    slips = Counter(score.message for score in scores if score.verdict in ("slip", "close"))
    return Tally(question, len(scores), share, slips.most_common(3))


def success_plot(tallies: list[Tally]) -> str:
    """Return a PNG in base 64."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 0.9 + 0.4 * len(tallies)), layout="constrained")
    ax, image = figure.subplots(), io.BytesIO()
    names = [plain(f"{n}. {each.question['title']}") for n, each in enumerate(tallies, start=1)]
    bars = ax.barh(names, [100 * (each.share or 0) for each in tallies], color=COLORS["residual"])
    ax.bar_label(
        bars,
        ["no marks" if each.share is None else f"{each.share:.0%}" for each in tallies],
        padding=4,
    )
    ax.set(xlim=(0, 115), xlabel="Points earned by those who answered (%)")
    ax.invert_yaxis()
    figure.savefig(image, format="png", dpi=110)
    return b64encode(image.getvalue()).decode()


def with_code(text: str) -> Markup:
    """Escape text, and set what stands between backticks as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", escape(text)))

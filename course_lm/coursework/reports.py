"""The pages: each student's feedback, each written answer for its marker, and the class report."""

import re
import statistics
from collections import Counter
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from course_lm.course.folder import Course
from course_lm.coursework.decisions import in_words
from course_lm.coursework.gradebook import Change
from course_lm.coursework.key import Key, Question, out_of
from course_lm.coursework.lessons import Lesson, lesson_for
from course_lm.coursework.scoring import Result
from course_lm.coursework.sheet_writer import ToMark
from course_lm.coursework.tallies import handed_in, scored_little, spread, tally
from course_lm.files import write_whole
from course_lm.teaching.exercises.catalogue import Catalogue
from course_lm.teaching.notebook.cells import as_text, markdown_cell, notebook


def with_code(text: str) -> Markup:
    """Escape text, and set what stands between backticks as code."""
    return Markup(re.sub("`+([^`]+)`+", r"<code>\1</code>", str(escape(text))))


PAGES = jinja2.Environment(loader=jinja2.PackageLoader(__package__), autoescape=True)
PAGES.filters |= {"with_code": with_code, "in_words": in_words, "points": "{:.4g}".format}


def feedback_page(key: Key, result: Result) -> str:
    return PAGES.get_template("feedback.html").render(key=key, result=result, possible=out_of(key))


def feedback_notebook(key: Key, result: Result) -> str:
    """Return the page as a notebook. One line of HTML is safe from Markdown, but not from maths."""
    body = feedback_page(key, result).partition("<main>")[2].partition("</main>")[0]
    line = body.replace("\n", "&#10;").replace("\r", "").replace("$", "<span>$</span>")
    return as_text(notebook([markdown_cell("feedback", f"<div>{line}</div>")]))


def write_answer_pages(folder: Path, key: Key, question: Question, answers: list[ToMark]) -> None:
    for each in answers:
        page = PAGES.get_template("answer.html").render(key=key, question=question, each=each)
        write_whole(folder / "answers" / f"{each.ref}.html", page)


def class_report(
    key: Key, results: list[Result], changes: list[Change], strays: list[str], decide: str
) -> str:
    """``decide`` is the command for a decision, with STUDENT where the id goes."""
    possible = out_of(key)
    totals = [result.total for result in handed_in(results) if result.total is not None]
    is_open = {r.student: r.total is None and r.status != "excused" for r in results}
    return PAGES.get_template("report.html").render(
        key=key,
        possible=possible,
        statuses=Counter(result.status for result in results).most_common(),
        undecided=[result for result in results if is_open[result.student]],
        doubtful=[r for r in results if r.work.notes and not is_open[r.student]],
        decided=[result for result in results if result.decisions],
        decide=decide,
        strays=strays,
        changes=changes,
        totals=totals,
        median=totals and statistics.median(totals),
        spread=spread(totals, possible) if totals and possible else [],
        low=scored_little(results, possible),
        missing=[result for result in results if result.status == "missing"],
        tallies=[tally(question, n, results) for n, question in enumerate(key["questions"])],
        lessons=lessons_of(key),
    )


def lessons_of(key: Key) -> dict[str, Lesson | None]:
    """A key that began in format 1 names no lessons, so they are looked up in the course."""
    lessons = {q["id"]: q["lesson"] for q in key["questions"] if "lesson" in q}
    if len(lessons) < len(key["questions"]):
        catalogue = Catalogue(Course.current())
        asked = catalogue.listings.keys() & {question["id"] for question in key["questions"]}
        return {name: lesson_for(catalogue.course, catalogue.listings[name]) for name in asked}
    return lessons

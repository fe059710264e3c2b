"""The pages: each student's feedback, each answer for its marker, and the class report."""

import re
import statistics
from collections import Counter
from dataclasses import dataclass

import jinja2
from markupsafe import Markup, escape

from course_lm.course.markdown import paragraphs
from course_lm.coursework.grade.decisions import in_words
from course_lm.coursework.grade.grades import ClassGrades, Grade
from course_lm.coursework.grade.work import one_each
from course_lm.coursework.results.gradebook import Change
from course_lm.coursework.results.markers import compare_markers
from course_lm.coursework.results.tallies import handed_in, scored_little, spread, tally
from course_lm.coursework.results.to_mark import ToMark
from course_lm.coursework.store.key import Entry, Key, Question
from course_lm.coursework.store.summary import Status
from course_lm.teaching.exercises.answers import spell_answer
from course_lm.teaching.notebook.cells import as_text, markdown_cell, notebook


def with_code(text: str) -> Markup:
    """Escape text, and set what stands between backticks as code."""
    return Markup(re.sub("`+([^`]+)`+", r"<code>\1</code>", str(escape(text))))


PAGES = jinja2.Environment(loader=jinja2.PackageLoader("course_lm.coursework"), autoescape=True)
PAGES.filters |= {"with_code": with_code, "in_words": in_words, "one_each": one_each}
PAGES.filters["points"] = "{:.4g}".format


@dataclass(frozen=True)
class Feedback:
    key: Key
    with_solutions: bool

    def page(self, grade: Grade, on_platform: str = "") -> str:
        """``on_platform`` is the same grade on a platform's scale."""
        solutions = []
        # Someone who has handed nothing in may have an extension.
        if self.with_solutions and not grade.holds and (entry := grade.work.solved):
            solutions = [worked_solution(question, entry) for question in self.key.questions]
        return PAGES.get_template("feedback.html").render(
            key=self.key, grade=grade, scaled=on_platform, solutions=solutions
        )


def worked_solution(question: Question, entry: Entry) -> Markup:
    steps = entry.workings.get(question.id) or (question.code and f"```\n{question.code}\n```")
    if question.is_written:
        points = "\n".join(f"- {point}" for point in question.rubric)
        answer = f"A full answer:\n\n{points}\n\n{entry.figures[question.id]}"
    else:
        right = entry.checks[question.id][0]["value"]
        answer = f"**Answer:** {spell_answer(question.form, right, 5)}"
    return paragraphs(steps) + paragraphs(answer) + paragraphs(question.explanation)


def as_notebook(page: str) -> str:
    """One line of HTML is safe from Markdown, but not from maths."""
    body = page.partition("<main>")[2].partition("</main>")[0]
    line = body.replace("\n", "&#10;").replace("\r", "").replace("$", "<span>$</span>")
    return as_text(notebook([markdown_cell("feedback", f"<div>{line}</div>")]))


def answer_page(key: Key, question: Question, answer: ToMark) -> str:
    return PAGES.get_template("answer.html").render(key=key, question=question, each=answer)


def class_report(
    key: Key,
    result: ClassGrades,
    changes: list[Change],
    decide: str,
    signs: dict[str, list[str]],
    doubts: list[str],
) -> str:
    """``decide`` is the command for a decision, up to where the student's id goes.

    ``signs`` and ``doubts`` are the evidence on students, and on the key.
    """
    grades = result.grades
    totals = [grade.total for grade in handed_in(grades) if grade.total is not None]
    return PAGES.get_template("report.html").render(
        key=key,
        statuses=Counter(grade.status for grade in grades).most_common(),
        held=[grade for grade in grades if grade.holds],
        doubtful=[grade for grade in grades if grade.work.notes and not grade.holds],
        decided=[grade for grade in grades if grade.decisions],
        decide=decide,
        signs=[
            (grade.student, signs[grade.student.id])
            for grade in grades
            if grade.student.id in signs
        ],
        doubts=doubts,
        markers=[compare_markers(place, grades) for place in range(len(key.questions))],
        strays=result.strays,
        changes=changes,
        totals=totals,
        median=totals and statistics.median(totals),
        spread=spread(totals, key.out_of) if totals and key.out_of else [],
        low=scored_little(grades, key.out_of),
        missing=[grade for grade in grades if grade.status in (Status.MISSING, Status.ABSENT)],
        tallies=[tally(question, n, grades) for n, question in enumerate(key.questions)],
    )

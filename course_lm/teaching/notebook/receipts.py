"""What a homework notebook shows: the list of answers, and a receipt under each question.

Each of them carries every answer that counts, so that any one output is enough to grade from.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from typing import Any

from course_lm.teaching.exercises.answers import spell_answer
from course_lm.teaching.notebook.records import RECORD_TYPE, Record, latest, seal, time_of

HEADING = "Set-up has run. These answers will be graded, once you save:"
MAY_BE_MORE = (
    "This service keeps the notebook's file elsewhere, so answers from an earlier day may be "
    "missing here, although they still count. Run their cells again to list them."
)
OUT_OF_DATE = "This list is out of date. Run this cell again to see what will be graded."
CELL = "padding:.2em .8em .2em 0;text-align:left;vertical-align:top;white-space:pre-wrap"


@dataclass(frozen=True, repr=False)
class AnswerList:
    questions: dict[str, dict[str, Any]]
    records: list[Record]
    is_whole: bool

    def lines(self) -> Iterator[tuple[str, str, str]]:
        """Yield each question's name, its answer and when that was recorded."""
        counting = latest(self.records)
        for number, (name, question) in enumerate(self.questions.items(), start=1):
            label = f"{number}. {question.get('title', name)}"
            if record := counting.get(name):
                when = f"{time_of(record).astimezone():%d %b, %H:%M}"
                yield label, spell_answer(question["form"], record["answer"]), when
            else:
                yield label, "no answer yet", ""

    @property
    def caveat(self) -> str:
        has_gaps = len(latest(self.records)) < len(self.questions)
        return MAY_BE_MORE if has_gaps and not self.is_whole else ""

    def __repr__(self) -> str:
        lines = [f"{label}: {answer}" for label, answer, _ in self.lines()]
        return "\n".join([HEADING, *lines, self.caveat]).strip()

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, Any]:
        rows = "".join(
            "<tr>" + "".join(f'<td style="{CELL}">{verbatim(c)}</td>' for c in line) + "</tr>"
            for line in self.lines()
        )
        seen = " ".join(map(tag, self.records))
        html = (
            f'<div class="course-answers" data-seen="{seen}" style="border-left:4px solid #009e73;'
            f'padding-left:1em"><p><b>{HEADING}</b></p><table style="margin:0;font-size:1em;'
            f'table-layout:auto">{rows}</table><p>{self.caveat}</p></div>'
        )
        return with_records(repr(self), html, self.records)


@dataclass(frozen=True, repr=False)
class Receipt:
    text: str
    records: list[Record]

    def __repr__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, Any]:
        html = f'<pre style="white-space:pre-wrap">{escape(self.text)}</pre>'
        if self.records:
            # A list whose cell was moved, or whose page was loaded again, cannot be updated.
            # This style replaces any list that has not seen the newest answer.
            newest = tag(max(self.records, key=time_of))
            stale = (
                f'.jp-Notebook:has(.after-{newest}) .course-answers:not([data-seen~="{newest}"])'
            )
            html += (
                f'<style>{stale} > * {{display:none}} {stale}::before {{content:"{OUT_OF_DATE}"}}'
                f'</style><span class="after-{newest}"></span>'
            )
        return with_records(self.text, html, self.records)


def verbatim(text: str) -> str:
    """In a code element, a notebook shows dollar signs as they were typed."""
    return f'<code style="font:inherit;background:none;white-space:inherit">{escape(text)}</code>'


def tag(record: Record) -> str:
    return hashlib.sha256(record["time"].encode()).hexdigest()[:8]


def with_records(text: str, html: str, records: list[Record]) -> dict[str, Any]:
    counting = list(latest(records).values())
    if not counting:
        return {"text/plain": text, "text/html": html}
    sealed = seal(counting)
    return {
        "text/plain": f"{text}\n\n[for the grader: {sealed}]",
        "text/html": f'{html}<span style="display:none">{sealed}</span>',
        RECORD_TYPE: {"records": counting},
    }

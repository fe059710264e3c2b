"""What a student's homework notebook calls: their own data, and a record of each answer."""

from dataclasses import dataclass
from datetime import UTC, datetime
from html import escape
from typing import Any

import pandas as pd

from course_lm.errors import CourseError, suggest
from course_lm.teaching.answers import is_blank, read_answer, spell_answer

RECORD_TYPE = "application/vnd.course-lm.answer.v1+json"


@dataclass(frozen=True, repr=False)
class Receipt:
    """A cell's output: a sentence for the student and, saved with it, a record for the grader."""

    text: str
    record: dict[str, Any] | None = None

    def __repr__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, Any]:
        shown = {"text/html": f'<pre style="white-space:pre-wrap">{escape(self.text)}</pre>'}
        return shown | ({RECORD_TYPE: self.record} if self.record else {})


class Homework:
    """One student's assignment. ``course-lm assign`` writes this call into their notebook.

    Parameters
    ----------
    variant : str
        Tells the grader whose notebook this is.
    questions : dict
        For each question, the ``form`` of its answer and its ``data``.

    Examples
    --------
    >>> form = {"kind": "number", "labels": ["answer"]}
    >>> homework = clm.Homework("demo", {"mean": {"form": form, "data": {"y": [1, 2, 6]}}})
    >>> homework.data("mean")["y"].tolist()
    [1, 2, 6]
    >>> homework.recorded()
    Recorded since the kernel started:
    mean: nothing yet
    """

    def __init__(self, variant: str, questions: dict[str, dict[str, Any]]) -> None:
        self._variant = variant
        self._questions = questions
        self._recorded: dict[str, str] = {}

    def data(self, question: str) -> pd.DataFrame:
        """Return a fresh copy of a question's data."""
        return pd.DataFrame(self._question(question)["data"])

    def record(self, question: str, answer: Any) -> None:
        """Write an answer into the cell's output. Once the notebook is saved, it is handed in."""
        from IPython.display import display

        display(self._receipt(question, answer))

    def recorded(self) -> Receipt:
        """List what has been recorded since the kernel started."""
        lines = [f"{name}: {self._recorded.get(name, 'nothing yet')}" for name in self._questions]
        return Receipt("\n".join(["Recorded since the kernel started:", *lines]))

    def _receipt(self, question: str, answer: Any) -> Receipt:
        form = self._question(question)["form"]
        if is_blank(answer):
            return Receipt("No answer yet, so nothing is recorded.")
        try:
            value = read_answer(form, answer)
        except CourseError as error:
            return Receipt(f"NOT RECORDED. {error}")
        now, spelled = datetime.now(UTC), spell_answer(form, value)
        self._recorded[question] = spelled
        return Receipt(
            f"Recorded for {question} at {now.astimezone():%Y-%m-%d %H:%M:%S}: {spelled}",
            {
                "variant": self._variant,
                "question": question,
                "answer": value,
                "time": now.isoformat(timespec="microseconds"),
            },
        )

    def _question(self, name: str) -> dict[str, Any]:
        if name not in self._questions:
            raise CourseError(f"There is no question {name!r}. {suggest(name, self._questions)}")
        return self._questions[name]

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
    """A cell's output: a sentence for the student and, saved with it, records for the grader."""

    text: str
    records: tuple[dict[str, Any], ...] = ()

    def __repr__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, Any]:
        shown = {"text/html": f'<pre style="white-space:pre-wrap">{escape(self.text)}</pre>'}
        return shown | ({RECORD_TYPE: {"records": list(self.records)}} if self.records else {})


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
    Nothing yet for mean
    """

    def __init__(self, variant: str, questions: dict[str, dict[str, Any]]) -> None:
        self._variant = variant
        self._questions = questions
        self._recorded: dict[str, Receipt] = {}

    def data(self, question: str) -> pd.DataFrame:
        """Return a fresh copy of a question's data."""
        return pd.DataFrame(self._question(question)["data"])

    def record(self, question: str, answer: Any) -> None:
        """Write an answer into the cell's output. Once the notebook is saved, it is handed in."""
        from IPython.display import display

        display(self._receipt(question, answer))

    def recorded(self) -> Receipt:
        """List what has been recorded since the kernel started. The list counts as a record too."""
        nothing = {name: Receipt(f"Nothing yet for {name}") for name in self._questions}
        receipts = (nothing | self._recorded).values()
        records = tuple(record for receipt in receipts for record in receipt.records)
        return Receipt("\n".join(receipt.text for receipt in receipts), records)

    def _receipt(self, question: str, answer: Any) -> Receipt:
        form = self._question(question)["form"]
        if is_blank(answer):
            return Receipt("No answer yet, so nothing is recorded.")
        try:
            value = read_answer(form, answer)
        except CourseError as error:
            return Receipt(f"NOT RECORDED. {error}")
        now = datetime.now(UTC)
        time = now.isoformat(timespec="microseconds")
        record = {"variant": self._variant, "question": question, "answer": value, "time": time}
        said = (
            f"Recorded for {question} at {now.astimezone():%H:%M:%S}: {spell_answer(form, value)}"
        )
        self._recorded[question] = Receipt(said, (record,))
        return self._recorded[question]

    def _question(self, name: str) -> dict[str, Any]:
        if name not in self._questions:
            raise CourseError(f"There is no question {name!r}. {suggest(name, self._questions)}")
        return self._questions[name]

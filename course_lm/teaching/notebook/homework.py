"""What a student's homework notebook calls: their own data, and a record of each answer.

The first cell shows the list of what will be graded, and each new answer updates it in place.
"""

import secrets
from datetime import UTC, datetime, timedelta
from typing import Any

import pandas as pd

from course_lm.display.kernel import running_kernel
from course_lm.errors import CourseError, suggest
from course_lm.teaching.exercises.answers import is_blank, read_answer, spell_answer
from course_lm.teaching.exercises.exhibits import display_exhibits
from course_lm.teaching.notebook.journal import Journal
from course_lm.teaching.notebook.lockers import unlock
from course_lm.teaching.notebook.receipts import AnswerList, Receipt
from course_lm.teaching.notebook.records import Record, latest, opened, time_of
from course_lm.teaching.notebook.workspace import comes_from, students_variables


class Homework:
    """One student's assignment. ``course-lm assign`` writes this call into their notebook.

    Parameters
    ----------
    variant : str
        Tells the grader whose notebook this is.
    questions : dict
        For each question, the ``form`` of its answer and its ``data``.
    shared : str
        What marks the notebook, if the whole class shares it.

    Examples
    --------
    >>> form = {"kind": "number", "labels": ["answer"]}
    >>> homework = clm.Homework("demo", {"mean": {"form": form, "data": {"y": [1, 2, 6]}}})
    >>> homework.data("mean")["y"].tolist()
    [1, 2, 6]
    >>> homework.recorded()
    Set-up has run. These answers will be graded, once you save:
    1. mean: no answer yet
    """

    def __init__(
        self, variant: str, questions: dict[str, dict[str, Any]], *, shared: str = ""
    ) -> None:
        self._variant, self._questions = variant, questions
        self._records: list[Record] = []
        self._journal: Journal | None = None
        self._display = f"{variant}-list"
        self._listed_in: str | None = None
        if shell := running_kernel():
            # VS Code and JupyterLab each leave the notebook's path in a variable.
            paths = map(shell.user_ns.get, ("__vsc_ipynb_file__", "__session__"))
            self._journal = Journal(variant, next(filter(None, paths), None), shared or variant)
            self._records = [r for r in self._journal.read() if r["question"] in questions]
            self._journal.write(self._records)
            self._show_list()

    @classmethod
    def for_student(cls, student_id: object, token: str, lockers: list[str]) -> "Homework":
        """Open one student's assignment, in a notebook that the whole class shares."""
        if not (typed := str(student_id).strip()):
            raise CourseError(
                "Type your id between the quotes in the cell above. Run that cell, then this one."
            )
        if (found := unlock(token, typed, lockers)) is None:
            raise CourseError(
                f"There is no student {typed!r} in this notebook. Correct the cell above, and run "
                "both cells again. If you enrolled late, ask for the newest notebook."
            )
        initials, variant, questions = found
        whose = f"{typed} ({initials})" if initials else typed
        print(f"These are the data of {whose}. If that is not you, correct your id above.")
        print(opened(variant))
        return cls(variant, questions, shared=token)

    def data(self, question: str) -> pd.DataFrame:
        """Return a fresh copy of a question's data."""
        return pd.DataFrame(self._question(question)["data"])

    def show(self, question: str) -> None:
        """Show the output or the plots that a question asks about."""
        display_exhibits(self._question(question)["exhibits"])

    def record(self, question: str, answer: Any) -> None:
        """Put an answer on the list of what will be graded. Then save the notebook."""
        from IPython.display import display

        said = self._try_to_record(question, answer)
        display(Receipt(said, self._records))
        if self._journal:
            self._journal.write(self._records)
            self._update_list()

    def recorded(self) -> AnswerList | None:
        """Show the list of what will be graded here too."""
        if self._journal is None:
            return self._list()
        self._show_list()
        return None

    def _try_to_record(self, question: str, answer: Any) -> str:
        form, name = self._question(question)["form"], f"question {self._number(question)}"
        standing = latest(self._records).get(question)
        earlier = spell_answer(form, standing["answer"]) if standing else None
        still = f" Your earlier answer still counts: {earlier}" if earlier else ""
        if is_blank(answer):
            return f"No answer here for {name}, so nothing is recorded.{still}"
        try:
            value = read_answer(form, answer)
        except CourseError as error:
            return f"NOT RECORDED. {error}{still}"
        time = self._later_than_every_record().isoformat(timespec="microseconds")
        self._records.append(
            {"variant": self._variant, "question": question, "answer": value, "time": time}
        )
        warning = self._other_questions_data(question)
        return f"Recorded for {name}: {spell_answer(form, value)}{warning}"

    def _later_than_every_record(self) -> datetime:
        """The latest answer counts, even if the last computer's clock was ahead of this one's."""
        moments = [time_of(record) + timedelta(microseconds=1) for record in self._records]
        return max([datetime.now(UTC), *moments])

    def _other_questions_data(self, question: str) -> str:
        variables, mentioned = students_variables()
        own = self.data(question)
        for name in mentioned if len(own.columns) else ():
            others = (q for q in self._questions if comes_from(variables[name], self.data(q)))
            if not comes_from(variables[name], own) and (other := next(others, None)):
                return (
                    f"\nCHECK THIS. The cell uses `{name}`, which comes from the data of question "
                    f"{self._number(other)}. Question {self._number(question)} has its own values."
                )
        return ""

    def _list(self) -> AnswerList:
        is_whole = self._journal is None or self._journal.has_seen_notebook
        return AnswerList(self._questions, self._records, is_whole)

    def _show_list(self) -> None:
        from IPython.display import display

        if self._listed_in != browser_tab():
            self._listed_in, self._display = browser_tab(), f"list-{secrets.token_hex(8)}"
        display(self._list(), display_id=self._display)

    def _update_list(self) -> None:
        from IPython.display import update_display

        if self._listed_in == browser_tab():
            update_display(self._list(), display_id=self._display)
        else:  # a page that was loaded again no longer knows where the old list is
            self._show_list()

    def _number(self, question: str) -> int:
        return list(self._questions).index(question) + 1

    def _question(self, name: str) -> dict[str, Any]:
        if name not in self._questions:
            raise CourseError(f"There is no question {name!r}. {suggest(name, self._questions)}")
        return self._questions[name]


def browser_tab() -> str:
    """Return the id of the connection that asked for this cell to be run."""
    request = getattr(running_kernel(), "parent_header", None) or {}
    return request.get("header", {}).get("session", "")

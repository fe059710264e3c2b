"""What one answer earns: by the key's check table, or by a marker's word."""

from dataclasses import dataclass, replace
from enum import StrEnum

from course_lm.coursework.grade.holds import Hold, set_points
from course_lm.coursework.store.facts import Earned, Facts, HandedIn, Mark, digest_of, reference
from course_lm.coursework.store.key import Entry, Question
from course_lm.teaching.exercises.answers import spell_answer
from course_lm.teaching.exercises.check_table import Answer, first_match, look_up, share_earned


class Outcome(StrEnum):
    RIGHT = "right"
    PARTLY = "partly"
    SLIP = "slip"
    CLOSE = "close"
    WRONG = "wrong"
    BLANK = "blank"
    MARKED = "marked"
    UNMARKED = "unmarked"


@dataclass(frozen=True)
class Score:
    question: Question
    outcome: Outcome
    share: float | None
    """Of the question's points. None while a person has yet to look."""
    message: str = ""
    answer: Answer | None = None
    """As it was recorded."""
    text: str = ""
    """The answer in words, or else what was typed in its place."""
    ref: str = ""
    """What a marking sheet calls the text, if a person must mark it."""
    slip: str = ""
    """The known mistake, in the same words for every student who made it."""
    sheet: str = ""
    """Where its mark was given."""
    hold: Hold | None = None
    decided: float | None = None
    """The share that the instructor has set in place of the one earned."""

    @property
    def earned(self) -> Earned:
        return Earned(digest_of(self.answer), self.share, self.question.points)

    @property
    def points(self) -> float | None:
        share = self.share if self.decided is None else self.decided
        if share is None and self.question.points:
            return None
        return (share or 0) * self.question.points


def score(question: Question, file: HandedIn, marked_as: str, solved: Entry, facts: Facts) -> Score:
    """``solved`` has the data in the notebook, and ``marked_as`` is its student's own variant."""
    answer = file.answers.get(question.id)
    if text := text_to_mark(question, file):
        ref = reference(marked_as, question.id, text)
        unmarked = Score(question, Outcome.UNMARKED, None, "Not marked yet.", answer, text, ref)
        return by_marks(unmarked, facts.said(Mark, ref))
    return checked(question, answer, solved) if answer else blank(question)


def text_to_mark(question: Question, file: HandedIn) -> str:
    """A person marks a written answer, and work that never became an answer."""
    if answer := file.answers.get(question.id):
        return spell_answer(question.form, answer) if question.is_written else ""
    return file.unrecorded.get(question.id, "")


def blank(question: Question) -> Score:
    return Score(question, Outcome.BLANK, 0.0, "No answer was recorded.")


def by_marks(unmarked: Score, marks: list[Mark]) -> Score:
    """Markers who differ hold the grade."""
    question, in_order = unmarked.question, sorted(marks, key=lambda mark: mark.sheet)
    given = {round(mark.share, 6): mark for mark in in_order if mark.share is not None}
    if len(given) > 1:
        listed = " and ".join(f"{s * question.points:g} in {m.sheet}" for s, m in given.items())
        reason = f"{question.id} has two different marks: {listed}. Make the sheets agree."
        hold = Hold(reason, (set_points(question.id),))
        return replace(unmarked, outcome=Outcome.UNMARKED, share=None, hold=hold)
    if not given:
        return unmarked
    (mark,) = given.values()
    comment = "\n".join(sorted({each.comment for each in marks if each.comment}))
    return replace(
        unmarked,
        outcome=Outcome.MARKED,
        share=mark.share,
        message=comment,
        sheet=mark.sheet,
        hold=None,
    )


def checked(question: Question, answer: Answer, entry: Entry) -> Score:
    form, rows = question.form, entry.checks[question.id]
    verdict, message = look_up(form, rows, answer, question.hint)
    share = share_earned(form, rows, answer, question.partial)
    known = row["message"] if (row := first_match(rows, answer)) else message
    slip = known if verdict in (Outcome.SLIP, Outcome.CLOSE) else ""
    text = spell_answer(form, answer)
    return Score(question, Outcome(verdict), share, message, answer, text, slip=slip)

"""Turn one student's answers into points."""

from dataclasses import dataclass

from course_lm.teaching.answers import spell_answer
from course_lm.teaching.check_table import Answer, look_up
from course_lm.teaching.coursework.key import Entry, Question
from course_lm.teaching.coursework.marking import MarkingSheet, reference
from course_lm.teaching.coursework.matching import Work


@dataclass(frozen=True)
class Score:
    question: Question
    verdict: str
    points: float | None
    """None until a written answer is marked."""
    message: str
    answer: str = ""


@dataclass(frozen=True)
class Result:
    student: str
    entry: Entry
    status: str
    notes: list[str]
    """What was odd about the student's files."""
    scores: list[Score]

    def questions_that_are(self, verdict: str) -> list[str]:
        return [score.question["id"] for score in self.scores if score.verdict == verdict]

    @property
    def has_answers(self) -> bool:
        return any(score.answer for score in self.scores)

    @property
    def total(self) -> float | None:
        """None when the work could not be read, so that it is not mistaken for a zero."""
        return round(sum(score.points or 0 for score in self.scores), 6) if self.scores else None


def score_student(
    student: str,
    entry: Entry,
    work: Work,
    questions: list[Question],
    sheets: dict[str, MarkingSheet],
) -> Result:
    if work.answers is None:
        return Result(student, entry, work.status, work.notes, [])
    scores = [score(student, entry, q, work.answers.get(q["id"]), sheets) for q in questions]
    is_waiting = work.status == "graded" and any(each.points is None for each in scores)
    return Result(
        student, entry, "awaiting-marks" if is_waiting else work.status, work.notes, scores
    )


def score(
    student: str,
    entry: Entry,
    question: Question,
    answer: Answer | None,
    sheets: dict[str, MarkingSheet],
) -> Score:
    if not answer:
        return Score(question, "blank", 0, "No answer was recorded.")
    spelled = spell_answer(question["form"], answer)
    if question["id"] in sheets:
        ref = reference(entry["variant"], question["id"], spelled)
        mark, comment = sheets[question["id"]].mark_for(
            ref, student_id=student, answer=spelled, figures=entry["figures"][question["id"]]
        )
        if mark is None:
            return Score(question, "unmarked", None, "Not marked yet.", spelled)
        return Score(question, "marked", mark, comment, spelled)
    verdict, message = look_up(entry["checks"][question["id"]], answer, question["hint"])
    return Score(
        question, verdict, question["points"] if verdict == "right" else 0, message, spelled
    )

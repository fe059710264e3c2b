"""Turn one student's answers, marks and decisions into points."""

from dataclasses import dataclass, replace

from course_lm.coursework.decisions import Standing
from course_lm.coursework.key import Entry, Question, is_written
from course_lm.coursework.ledger import Ledger, Mark
from course_lm.coursework.marking import reference
from course_lm.coursework.matching import Work
from course_lm.teaching.exercises.answers import spell_answer
from course_lm.teaching.exercises.check_table import Answer, look_up, matches, right_parts


@dataclass(frozen=True)
class Score:
    question: Question
    verdict: str
    share: float | None
    """Of the question's points. None until a written answer is marked."""
    message: str
    answer: str = ""
    slip: str = ""
    """The known mistake, in the same words for every student who made it."""
    is_overridden: bool = False

    @property
    def points(self) -> float | None:
        return None if self.share is None else round(self.share * self.question["points"], 6)


@dataclass(frozen=True)
class Result:
    student: str
    entry: Entry
    work: Work
    decisions: Standing
    scores: list[Score]
    """Empty while a person has yet to look."""
    late_penalty: float

    @property
    def name(self) -> str:
        name = self.entry["details"]["name"]
        return f"{name} ({self.student})" if name else self.student

    def questions_that_are(self, verdict: str) -> list[str]:
        counted = [s for s in self.scores if s.question["points"] and not s.is_overridden]
        return [score.question["id"] for score in counted if score.verdict == verdict]

    @property
    def status(self) -> str:
        if ("excused", "") in self.decisions:
            return "excused"
        if ("total", "") in self.decisions:
            return "overridden"
        return "awaiting-marks" if self.questions_that_are("unmarked") else self.work.status

    @property
    def is_late(self) -> bool:
        file = self.work.file
        return file is not None and file.is_late and ("on-time", "") not in self.decisions

    @property
    def penalty(self) -> float:
        """The percentage that lateness has cost."""
        return self.late_penalty if self.is_late and self.status != "overridden" else 0

    @property
    def total(self) -> float | None:
        """None when there is no grade, so that it is not mistaken for a zero."""
        if self.status == "overridden":
            return self.decisions["total", ""]["value"]
        if self.status == "excused" or not self.scores:
            return None
        earned = sum((score.share or 0) * score.question["points"] for score in self.scores)
        return round(earned * (1 - self.penalty / 100), 6)


def score_student(
    student: str,
    entry: Entry,
    solved: Entry,
    work: Work,
    questions: list[Question],
    decisions: Standing,
    ledger: Ledger,
) -> Result:
    """``solved`` is the entry for the data in the notebook: the student's own, unless borrowed."""
    answers, scores = work.file.answers if work.file else {}, []
    for question in () if work.is_undecided else questions:
        answer = answers.get(question["id"])
        if not answer:
            score = Score(question, "blank", 0, "No answer was recorded.")
        elif is_written(question):
            spelled = spell_answer(question["form"], answer)
            mark = ledger.marks.get(reference(entry["variant"], question["id"], spelled))
            score = score_written(question, spelled, mark)
        else:
            score = score_checked(question, answer, solved)
        if override := decisions.get(("points", question["id"])):
            score = replace(score, share=override["value"], is_overridden=True)
        scores.append(score)
    return Result(student, entry, work, decisions, scores, ledger.late_penalty)


def score_written(question: Question, answer: str, mark: Mark | None) -> Score:
    if mark and mark["share"] is not None:
        return Score(question, "marked", mark["share"], mark["comment"], answer)
    if not question["points"]:
        return Score(question, "unmarked", 0, "", answer)
    return Score(question, "unmarked", None, "Not marked yet.", answer)


def score_checked(question: Question, answer: Answer, entry: Entry) -> Score:
    form, rows = question["form"], entry["checks"][question["id"]]
    verdict, message = look_up(form, rows, answer, question["hint"])
    parts = right_parts(rows[0], answer)
    is_shared_out = question["partial"] and form["kind"] == "numbers"
    share = sum(parts) / len(parts) if is_shared_out else float(all(parts))
    known = next((row["message"] for row in rows if matches(row, answer)), message)
    slip = known if verdict in ("slip", "close") else ""
    return Score(question, verdict, share, message, spell_answer(form, answer), slip)

"""The one function from which every grade comes: ``grade(key, facts)``."""

from dataclasses import dataclass, replace

from course_lm.coursework.grade.decisions import conflicts, doubts_on_total, with_decided_points
from course_lm.coursework.grade.holds import Hold, set_points
from course_lm.coursework.grade.lateness import Lateness, lateness_of, unseen_work
from course_lm.coursework.grade.scores import Outcome, Score, blank, score
from course_lm.coursework.grade.scripts import find_script, score_script
from course_lm.coursework.grade.students import Student, Students
from course_lm.coursework.grade.work import Work, find_work
from course_lm.coursework.store.facts import Decision, Excused, Facts, LatePenalty, SetTotal
from course_lm.coursework.store.key import Key
from course_lm.coursework.store.summary import Status


@dataclass(frozen=True)
class Grade:
    student: Student
    work: Work
    decisions: list[Decision]
    lateness: Lateness
    by_the_key: list[Score]
    """What each answer earns before any decision."""
    scores: list[Score]
    status: Status
    total: float | None = None
    """None when there is no grade, so that it is not mistaken for a zero."""
    penalty: float = 0
    """The percentage that lateness has cost."""
    holds: tuple[Hold, ...] = ()

    @property
    def is_final(self) -> bool:
        return self.status.is_final(self.total)


@dataclass(frozen=True)
class ClassGrades:
    grades: list[Grade]
    strays: list[str]
    """A sentence for each file that is nobody's."""


def grade(key: Key, facts: Facts) -> ClassGrades:
    students = Students(key, facts)
    if key.versions:
        work, strays = {name: find_script(name, key, facts) for name in students.by_id}, list[str]()
    else:
        work, strays = find_work(key, facts, students)
    grades = [grade_one(key, facts, students, s, work[s.id]) for s in students.by_id.values()]
    return ClassGrades(grades, strays)


def grade_one(key: Key, facts: Facts, students: Students, student: Student, work: Work) -> Grade:
    decisions = facts.said(Decision, student.id)
    by_the_key = score_work(key, facts, student, work)
    scores = [with_decided_points(each, decisions) for each in by_the_key]
    lateness, doubt = lateness_of(student.id, work, facts, students)
    so_far = Grade(student, work, decisions, lateness, by_the_key, scores, Status.HELD)

    holds = list(conflicts(decisions))
    totals = facts.said(SetTotal, student.id)
    holds += [hold for each in totals for hold in doubts_on_total(each, by_the_key, key.out_of)]
    if holds:
        return replace(so_far, holds=tuple(holds))
    if facts.said(Excused, student.id):
        return replace(so_far, status=Status.EXCUSED)
    if totals:
        return replace(so_far, status=Status.OVERRIDDEN, total=totals[0].points)

    is_complete = all(each.points is not None for each in scores)
    if work.hold and not is_complete:
        return replace(so_far, status=work.status, holds=(still_to_decide(work.hold, scores),))
    if work.status == Status.ABSENT and not is_complete:
        return replace(so_far, status=work.status)
    holds = [each.hold for each in scores if each.hold and each.question.points]
    holds += filter(None, [unseen_work(student.id, work, facts)])
    penalties = {word.percent for word in facts.said(LatePenalty)}
    if lateness == Lateness.UNKNOWN and any(penalties):
        holds.append(Hold(doubt, ("--late", "--on-time")))
    if lateness == Lateness.LATE and len(penalties) > 1:
        reason = "Two copies of the ledger have different penalties. Give --late-penalty again."
        holds.append(Hold(reason, ("--on-time",)))
    if holds:
        return replace(so_far, holds=tuple(holds))

    penalty = max(penalties, default=0) if lateness == Lateness.LATE else 0
    total = round(sum(each.points or 0 for each in scores) * (1 - penalty / 100), 6)
    status = Status.OVERRIDDEN if work.hold or work.status == Status.ABSENT else work.status
    return replace(
        so_far,
        status=status if is_complete else Status.AWAITING_MARKS,
        total=total,
        penalty=penalty,
    )


def score_work(key: Key, facts: Facts, student: Student, work: Work) -> list[Score]:
    if work.hold or work.status == Status.ABSENT:
        return [Score(question, Outcome.BLANK, None) for question in key.questions]
    if work.solved is None:
        return [blank(question) for question in key.questions]
    if work.file is None:
        return [
            score_script(question, student.id, work.solved, facts) for question in key.questions
        ]
    return [score(q, work.file, student.entry.variant, work.solved, facts) for q in key.questions]


def still_to_decide(hold: Hold, scores: list[Score]) -> Hold:
    """Work that cannot be read has a total once every question has been given its points."""
    if all(each.decided is None for each in scores):
        return hold
    left = [each.question.id for each in scores if each.points is None]
    reason = f"{hold.reason} You have yet to set the points for {', '.join(left)}."
    return Hold(reason, (set_points(left[0]), *hold.options))

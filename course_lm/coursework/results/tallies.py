"""How the class did: the spread of its totals, and each question's outcomes."""

from collections import Counter
from dataclasses import dataclass

from course_lm.coursework.grade.grades import Grade
from course_lm.coursework.grade.scores import Outcome, Score
from course_lm.coursework.store.key import Question
from course_lm.coursework.store.summary import Status

CHECKED = ("right", "known slip", "other wrong", "blank")
WRITTEN = ("full marks", "some marks", "no marks", "blank", "not yet marked")
BANDS = 10


@dataclass(frozen=True)
class Tally:
    """One question, over everyone whose notebook could be graded, answered or not."""

    question: Question
    counts: dict[str, int]
    slips: list[tuple[str, int]]

    @property
    def students(self) -> int:
        return sum(self.counts.values())


def handed_in(grades: list[Grade]) -> list[Grade]:
    stayed_away = (Status.MISSING, Status.ABSENT)
    return [g for g in grades if not g.work.hold and g.work.status not in stayed_away]


def tally(question: Question, position: int, grades: list[Grade]) -> Tally:
    scores = [grade.by_the_key[position] for grade in handed_in(grades)]
    counts = dict.fromkeys(WRITTEN if question.is_written else CHECKED, 0)
    slips = Counter(score.slip for score in scores if score.slip)
    return Tally(question, counts | Counter(map(outcome, scores)), slips.most_common(3))


def outcome(score: Score) -> str:
    if score.outcome == Outcome.MARKED:
        return "full marks" if score.share == 1 else "some marks" if score.share else "no marks"
    return {
        Outcome.SLIP: "known slip",
        Outcome.CLOSE: "known slip",
        Outcome.WRONG: "other wrong",
        Outcome.PARTLY: "right so far",
        Outcome.UNMARKED: "not yet marked",
    }.get(score.outcome, score.outcome)


def spread(totals: list[float], possible: float) -> list[tuple[str, int]]:
    """Count the totals in tenths of the possible points. Full marks join the top tenth."""
    counts = Counter(min(int(BANDS * total / possible + 1e-9), BANDS - 1) for total in totals)
    names = [
        f"{band * possible / BANDS:g} to under {(band + 1) * possible / BANDS:g}"
        for band in range(BANDS)
    ]
    names[-1] = names[-1].replace("under ", "")
    return [(name, counts[band]) for band, name in enumerate(names)]


def scored_little(grades: list[Grade], possible: float) -> list[Grade]:
    """Return those under half, even if what is still to be marked should earn all its points."""

    def at_most(grade: Grade) -> float:
        to_come = sum(score.question.points for score in grade.scores if score.points is None)
        return (grade.total or 0) + (0 if grade.is_final else to_come)

    graded = [grade for grade in handed_in(grades) if grade.total is not None]
    return sorted((g for g in graded if at_most(g) < possible / 2), key=lambda g: g.total or 0)

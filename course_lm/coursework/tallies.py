"""How the class did: the spread of its totals, and each question's outcomes."""

from collections import Counter
from dataclasses import dataclass

from course_lm.coursework.key import Question, is_written
from course_lm.coursework.scoring import Result, Score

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


def handed_in(results: list[Result]) -> list[Result]:
    return [result for result in results if result.scores and result.work.status != "missing"]


def tally(question: Question, position: int, results: list[Result]) -> Tally:
    scores = [result.scores[position] for result in handed_in(results)]
    counts = Counter(map(outcome, scores))
    slips = Counter(score.slip for score in scores if score.slip)
    names = WRITTEN if is_written(question) else CHECKED
    return Tally(question, {name: counts[name] for name in names}, slips.most_common(3))


def outcome(score: Score) -> str:
    if score.verdict == "marked":
        return "full marks" if score.share == 1 else "some marks" if score.share else "no marks"
    return {
        "slip": "known slip",
        "close": "known slip",
        "wrong": "other wrong",
        "unmarked": "not yet marked",
    }.get(score.verdict, score.verdict)


def spread(totals: list[float], possible: float) -> list[tuple[str, int]]:
    """Count the totals in tenths of the possible points. Full marks join the top tenth."""
    counts = Counter(min(int(BANDS * total / possible + 1e-9), BANDS - 1) for total in totals)
    names = [
        f"{band * possible / BANDS:g} to under {(band + 1) * possible / BANDS:g}"
        for band in range(BANDS)
    ]
    names[-1] = names[-1].replace("under ", "")
    return [(name, counts[band]) for band, name in enumerate(names)]


def scored_little(results: list[Result], possible: float) -> list[Result]:
    """Return those under half, even if what is still to be marked should earn all its points."""

    def at_most(result: Result) -> float:
        waiting = result.questions_that_are("unmarked") if result.status == "awaiting-marks" else []
        to_come = sum(s.question["points"] for s in result.scores if s.question["id"] in waiting)
        return (result.total or 0) + to_come

    graded = [result for result in handed_in(results) if result.total is not None]
    return sorted((r for r in graded if at_most(r) < possible / 2), key=lambda r: r.total or 0)

"""A decision is still meant as long as what it rested on stays the same."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from course_lm.coursework.grade.holds import SET_TOTAL, Hold, set_points
from course_lm.coursework.grade.scores import Score
from course_lm.coursework.store.facts import (
    ChooseFile,
    Decision,
    Earned,
    SetLate,
    SetPoints,
    SetTotal,
    SetVersion,
)


def with_decided_points(score: Score, decisions: list[Decision]) -> Score:
    question = score.question
    for decision in decisions:
        if not isinstance(decision, SetPoints) or decision.question != question.id:
            continue
        if has_changed(decision.earned, score.earned) and decision.share != score.share:
            reason = (
                f"You gave {decision.share * question.points:g} for {question.id}, and since then "
                f"{change_in(decision.earned, score.earned)}."
            )
            return replace(
                score, share=None, hold=Hold(reason, (set_points(question.id), "--undo"))
            )
        score = replace(score, decided=decision.share, hold=None)
    return score


def doubts_on_total(decision: SetTotal, scores: list[Score], out_of: float) -> Iterator[Hold]:
    changes = [f"the assignment has become out of {out_of:g}"] if out_of != decision.out_of else []
    for score in scores:
        was, now = decision.earned[score.question.id], score.earned
        if was.points != now.points:
            changes.append(f"{score.question.id} has become worth {now.points:g}")
        elif now.points and has_changed(was, now):
            changes.append(f"in {score.question.id} {change_in(was, now)}")
    if changes:
        reason = f"You set the total to {decision.points:g} of {decision.out_of:g}"
        yield Hold(f"{reason}, and since then {changes[0]}.", (SET_TOTAL, "--undo"))


def has_changed(was: Earned, now: Earned) -> bool:
    """A first mark changes nothing: the instructor chose not to wait for it."""
    if was.answer != now.answer:
        return True
    return was.share is not None and now.share is not None and abs(was.share - now.share) > 1e-6


def change_in(was: Earned, now: Earned) -> str:
    if was.answer != now.answer:
        return "another answer has come to count"
    before, after = ((each.share or 0) * now.points for each in (was, now))
    return f"the answer has come to earn {after:g}, not {before:g}"


def conflicts(decisions: list[Decision]) -> Iterator[Hold]:
    """Two decisions stand on one topic only if they were made in two copies of the ledger."""
    by_topic = defaultdict(set)
    for decision in decisions:
        by_topic[decision.topic].add(meaning_of(decision))
    for meanings in by_topic.values():
        if len(meanings) > 1:
            reason = f"Two copies of the ledger differ: {'; '.join(sorted(meanings))}."
            yield Hold(f"{reason} Decide again.", ("--undo",))


def meaning_of(decision: Decision) -> str:
    match decision:
        case SetTotal():
            return f"The total was set to {decision.points:g}"
        case SetPoints():
            points, most = decision.share * decision.earned.points, decision.earned.points
            return f"The points for {decision.question} were set to {points:g} of {most:g}"
        case ChooseFile():
            return f"The file {decision.digest[:8]} counts"
        case SetVersion():
            return f"The version is {decision.code}"
        case SetLate():
            return "Counted as late" if decision.is_late else "Counted as on time"
    return "Excused"


def in_words(decision: Decision) -> str:
    reason = f": {decision.reason.rstrip('.')}" if decision.reason else ""
    return f"{meaning_of(decision)} ({decision.date}){reason}."

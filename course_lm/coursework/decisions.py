"""What an instructor decides about one student. Decisions are kept, and outlive every regrade."""

from collections import defaultdict
from datetime import date
from typing import Any

from course_lm.coursework.key import Key, out_of
from course_lm.coursework.ledger import Decision, Ledger
from course_lm.errors import CourseError, suggest

Standing = dict[tuple[str, str], Decision]
"""One student's decisions in force, by kind and question."""


def standing_decisions(ledger: Ledger) -> dict[str, Standing]:
    """A later decision replaces an earlier one of its kind, and an undo all earlier ones."""
    standing: dict[str, Standing] = defaultdict(dict)
    for decision in ledger.decisions:
        own = standing[decision["student"]]
        if decision["kind"] == "undo":
            own.clear()
            continue
        if decision["kind"] in ("total", "excused"):  # each of which replaces the other
            own.pop(("total", ""), None)
            own.pop(("excused", ""), None)
        own[decision["kind"], decision["question"]] = decision
    return standing


def chosen_files(ledger: Ledger) -> dict[str, str]:
    decided = standing_decisions(ledger).items()
    return {student: own["file", ""]["value"] for student, own in decided if ("file", "") in own}


def add_decision(
    ledger: Ledger, key: Key, student: str, kind: str, value: Any, question: str, reason: str
) -> None:
    student = {known.casefold(): known for known in key["students"]}.get(
        student.casefold(), student
    )
    if student not in key["students"]:
        raise CourseError(f"There is no student {student!r}. {suggest(student, key['students'])}")
    if kind in ("total", "points") and not reason.strip():
        raise CourseError('An override needs its reason: add --reason "...".')
    if (kind == "points") != bool(question):
        raise CourseError("--points and --question go together.")
    if kind == "total":
        require_within(value, out_of(key))
    if kind == "points":
        value = as_share(value, question, key)
    if kind == "file":
        value = digest_of(value, student, ledger, key)
    ledger.decisions.append(
        {
            "student": student,
            "kind": kind,
            "question": question,
            "value": value,
            "reason": reason.strip(),
            "date": date.today().isoformat(),
        }
    )


def require_within(points: float, most: float) -> None:
    if not 0 <= points <= most:
        raise CourseError(f"The points must be from 0 to {most:g}, not {points:g}.")


def as_share(points: float, question: str, key: Key) -> float:
    most = {each["id"]: each["points"] for each in key["questions"] if each["points"]}
    if question not in most:
        raise CourseError(f"No question {question!r} has points. {suggest(question, most)}")
    require_within(points, most[question])
    return points / most[question]


def digest_of(name: str, student: str, ledger: Ledger, key: Key) -> str:
    """Find a notebook by its code, or by the end of its path."""
    variants = {entry["variant"] for entry in key["students"].values()}
    ending = "/" + name.replace("\\", "/")
    found = {
        file.digest: file
        for file in ledger.files
        if file.answers and file.variant in variants
        if file.code == name or f"/{file.path}".endswith(ending)
    }
    if len(found) != 1:
        which = ", ".join(file.label for file in found.values()) or "no notebook with answers"
        raise CourseError(f"{name!r} names {which}. Give one file's code, from the report.")
    (digest,) = found
    for other, taken in chosen_files(ledger).items():
        if taken == digest and other != student:
            raise CourseError(f"That file was given to {other}. First undo that, with --undo.")
    return digest


def in_words(decision: Decision) -> str:
    what = {
        "file": f"The file {str(decision['value'])[:8]} counts",
        "total": "The total was set",
        "points": f"The points for {decision['question']} were set",
        "excused": "Excused",
        "on-time": "Counted as on time",
    }[decision["kind"]]
    reason = f": {decision['reason'].rstrip('.')}" if decision["reason"] else ""
    return f"{what} ({decision['date']}){reason}."

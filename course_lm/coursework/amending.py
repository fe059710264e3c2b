"""Correct the key of an assignment that has been handed out."""

import itertools
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from course_lm.coursework.assignment import Assignment
from course_lm.coursework.folders import claimed
from course_lm.coursework.handout import tables_handed_out
from course_lm.coursework.key import (
    Entry,
    Key,
    Question,
    is_written,
    key_file,
    questions_of,
    read_key,
    write_key,
)
from course_lm.coursework.workers import Order, make_handouts
from course_lm.errors import CourseError, list_some
from course_lm.files import PRIVATE, write_whole
from course_lm.teaching.exercises.answers import spell_answer
from course_lm.teaching.exercises.check_table import Row


def amend(folder: Path, assignment: Assignment) -> tuple[list[str], Path | None]:
    """Work the assignment again on the data handed out. Return the changes, and the old key."""
    path = key_file(folder)
    with claimed(folder, path.name):
        old = read_key(folder)
        new: Key = {
            **old,
            "title": assignment.title,
            "instructions": assignment.instructions,
            "questions": same_questions(old["questions"], questions_of(assignment)),
            "students": {},
        }
        for student, _, entry in make_handouts(assignment, old["secret"], orders(folder, old)):
            entry["notebook_sha256"] = old["students"][student]["notebook_sha256"]
            new["students"][student] = entry
        if not (changes := describe_changes(old, new)):
            return [], None
        names = (folder / "earlier-keys" / f"key-{n}.json" for n in itertools.count(1))
        kept = next(name for name in names if not name.exists())
        write_whole(kept, path.read_bytes(), mode=PRIVATE)
        write_key(folder, new)
        return changes, kept


def same_questions(old: list[Question], new: list[Question]) -> list[Question]:
    """Return the new questions in the order that the notebooks have."""
    by_id = {question["id"]: question for question in new}
    if added := by_id.keys() - {question["id"] for question in old}:
        raise CourseError(
            f"A question that was not handed out cannot be added: {list_some(sorted(added))}. "
            "Is this the file of this assignment?"
        )
    for question in old:
        if question["id"] not in by_id:
            raise CourseError(
                f"{question['id']} was handed out. To drop it, keep it and set points = 0."
            )
        if by_id[question["id"]]["form"] != question["form"]:
            raise CourseError(
                f"{question['id']} was handed out asking for another kind of answer, or with "
                "other labels or options. Put those back, or drop it with points = 0."
            )
    return [
        {**by_id[q["id"]], "first_points": q["first_points"] or by_id[q["id"]]["points"]}
        for q in old
    ]


def orders(folder: Path, key: Key) -> list[Order]:
    found: list[Order] = [
        (student, entry["details"], tables_handed_out(folder, student, entry))
        for student, entry in key["students"].items()
    ]
    if lost := [f"{student}.ipynb" for student, _, tables in found if tables is None]:
        raise CourseError(
            f"This key leaves the students' data in their notebooks, and {folder / 'students'} "
            f"lacks {list_some(lost)}. Put them back, or run assign with the assignment as it was "
            "handed out, which makes them again."
        )
    return found


def describe_changes(old: Key, new: Key) -> list[str]:
    lines = ["The title changed."] * (old["title"] != new["title"])
    lines += ["The instructions changed."] * (old["instructions"] != new["instructions"])
    for was, now in zip(old["questions"], new["questions"], strict=True):
        said, counts, example = list(changes_in_question(was, now).values()), Counter[str](), ""
        for student, entry in new["students"].items():
            changed = changes_in_checks(old["students"][student], entry, now["id"])
            counts.update(changed)
            if "right answer" in changed and not example:
                before, after = (
                    spell_answer(now["form"], each["checks"][now["id"]][0]["value"], digits=5)
                    for each in (old["students"][student], entry)
                )
                example = f"for {student} the answer was {before}, and is {after}"
        class_size = len(new["students"])
        said += [
            f"new {part} for {n} of {class_size} students" for part, n in sorted(counts.items())
        ]
        if said:
            lines.append(f"{now['id']}: {'; '.join(filter(None, [*said, example]))}.")
    return lines


def changes_in_question(old: Question, new: Question) -> dict[str, str]:
    """Return a few words for each part that changed."""
    parts: dict[str, Sequence[object]] = {
        # The last paragraph says how to give the answer. A change there shows in the tolerance.
        "wording": [q["prompt"].rpartition("\n\n")[0] for q in (old, new)],
        "title": [old["title"], new["title"]],
        "hint": [old["hint"], new["hint"]],
        "rubric": [old["rubric"], new["rubric"]],
    }
    changes = {part: f"new {part}" for part, (was, now) in parts.items() if was != now}
    if old["partial"] != new["partial"]:
        changes["partial"] = f"partial credit is {'on' if new['partial'] else 'off'}"
    if old["points"] != new["points"]:
        changes["points"] = f"{old['points']:g} points become {new['points']:g}"
        if not new["points"]:
            changes["points"] += ", so it is dropped"
        elif is_written(new):
            changes["points"] += ", and marks already given are scaled to match"
    return changes


def changes_in_checks(old: Entry, new: Entry, question: str) -> set[str]:
    was, now = old["checks"][question], new["checks"][question]
    if not was:
        return {"figures"} if old["figures"][question] != new["figures"][question] else set()
    if not is_same_number(was[0], now[0]):
        return {"right answer"}
    changes = (
        set() if np.allclose(was[0]["tolerance"], now[0]["tolerance"], atol=0) else {"tolerance"}
    )
    slips_were, slips = ([row for row in rows if row["verdict"] == "slip"] for rows in (was, now))
    is_same = [row["message"] for row in slips_were] == [row["message"] for row in slips]
    return (
        changes if is_same and all(map(is_same_number, slips_were, slips)) else changes | {"slips"}
    )


def is_same_number(old: Row, new: Row) -> bool:
    """Another machine's rounding is no change."""
    if isinstance(old["value"], str):
        return old["value"] == new["value"]
    gaps = np.abs(np.subtract(old["value"], new["value"]))
    return bool((gaps <= 1e-4 * np.array(old["tolerance"])).all())

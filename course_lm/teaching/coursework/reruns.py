"""Refuse a second run of ``assign`` that disagrees with what was handed out."""

from course_lm.errors import CourseError
from course_lm.teaching.check_table import matches
from course_lm.teaching.coursework.assignment import Assignment
from course_lm.teaching.coursework.handout import make_handout
from course_lm.teaching.coursework.key import Key, new_key
from course_lm.teaching.coursework.roster import Details


def require_same_assignment(stored: Key, assignment: Assignment) -> None:
    old, new = as_handed_out(stored), as_handed_out(new_key(assignment))
    changed = [part for part in old if old[part] != new[part]]
    if not changed and not has_same_answers(stored, assignment):
        changed = ["answers"]
    if changed:
        raise CourseError(
            f"The assignment was handed out with different {changed[0]}, and what was handed out "
            "never changes. Undo the change, or start a new assignment in a new --out folder."
        )


def as_handed_out(key: Key) -> dict[str, object]:
    questions = [
        (q["id"], q["prompt"], q["points"], q["form"], q["rubric"]) for q in key["questions"]
    ]
    return {"title": key["title"], "instructions": key["instructions"], "questions": questions}


def has_same_answers(stored: Key, assignment: Assignment) -> bool:
    """Solve one student's variant again, and compare wherever it has the same data."""
    student, old = next(iter(stored["students"].items()))
    _, new = make_handout(assignment, stored["secret"], student, old["details"])
    same_data = old["notebook_sha256"] == new["notebook_sha256"]
    return all(
        matches(old["checks"][each.id][0], new["checks"][each.id][0]["value"])
        for each, _ in assignment.questions
        if old["checks"][each.id] and (same_data or not each.data)
    )


def require_same_students(stored: Key, students: dict[str, Details]) -> None:
    known = stored["students"]
    by_case = {student.casefold(): student for student in known}
    by_digits = {student.lstrip("0"): student for student in known if student not in students}
    for student, details in students.items():
        if student in known:
            old = known[student]["details"]["name"]
            if old and details["name"] not in ("", old):
                raise CourseError(
                    f"The name of {student} was {old!r} and is now {details['name']!r}, but a "
                    "notebook never changes. To add students, a roster of the new ones is enough."
                )
        elif twin := by_case.get(student.casefold()) or by_digits.get(student.lstrip("0")):
            raise CourseError(
                f"The id {student!r} differs only in case or leading zeros from {twin!r} in the "
                "key. If a spreadsheet has dropped the zeros, format the column as text."
            )

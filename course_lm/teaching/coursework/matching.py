"""Decide whose each handed-in file is, and what that means for each student."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from course_lm.teaching.check_table import Answer
from course_lm.teaching.coursework.key import Key
from course_lm.teaching.coursework.submissions import MAX_BYTES, Submission

FAULTS = {
    "corrupt": "is damaged, or is not a notebook",
    "oversized": f"is larger than {MAX_BYTES // 10**6} MB",
    "wrong-assignment": "is not a notebook from this assignment",
}


@dataclass
class Work:
    """What one student handed in. ``answers`` is None when a person must look first."""

    status: str
    answers: dict[str, Answer] | None
    notes: list[str] = field(default_factory=list)


def match_files(key: Key, submissions: Iterable[Submission]) -> tuple[dict[str, Work], list[str]]:
    """Return each student's work, and a sentence for each file that is nobody's."""
    owners = {entry["variant"]: student for student, entry in key["students"].items()}
    ids = {student.casefold(): student for student in key["students"]}
    questions = {question["id"] for question in key["questions"]}
    files: dict[str, list[Submission]] = {student: [] for student in key["students"]}
    misnamed, strays = [], []
    for submission in submissions:
        submission.answers = {q: a for q, a in submission.answers.items() if q in questions}
        owner, named = owners.get(submission.variant or ""), named_student(submission.file, ids)
        if owner is None:
            submission.fault, submission.answers = submission.fault or "wrong-assignment", {}
        elif named and named != owner:
            misnamed.append((submission.file, named, owner))
        if student := owner or named:
            files[student].append(submission)
        else:
            strays.append(f"{submission.file} {FAULTS[submission.fault or 'corrupt']}.")
    work = {student: weigh(found) for student, found in files.items()}
    for file, named, owner in misnamed:
        for student in (named, owner):
            work[student].notes.append(
                f"{file} bears the id {named}, but is the notebook of {owner}."
            )
    return work, strays


def named_student(file: str, ids: dict[str, str]) -> str | None:
    """Return the one student whose id stands as a word in a file's path."""
    name = file.casefold()[-200:]
    starts = [match.start() for match in re.finditer(r"(?<![^\W_])[^\W_]", name)]
    ends = [match.end() for match in re.finditer(r"[^\W_](?![^\W_])", name)]
    words = {name[start:end] for start in starts for end in ends}
    # The 2 in "homework 2" is no id, but a file called 2.ipynb is that student's.
    found = {
        w for w in words & ids.keys() if not w.isdecimal() or len(w) > 2 or w == Path(name).stem
    }
    longest = [word for word in found if not any(word in other for other in found - {word})]
    return ids[longest[0]] if len(longest) == 1 else None


def weigh(files: list[Submission]) -> Work:
    notes = [f"{file.file} {FAULTS[file.fault]}." for file in files if file.fault]
    sound = [file for file in files if not file.fault]
    if not files:
        return Work("missing", {})
    if notes and not any(file.answers for file in sound):
        return Work(next(file.fault for file in files if file.fault), None, notes)
    if ignored := sum(file.ignored for file in sound):
        notes.append(f"Ignored {ignored} record(s) that were damaged or from another notebook.")
    if len(sound) > 1:
        names = ", ".join(file.file for file in sound)
        answered = [file.answers for file in sound if file.answers] or [{}]
        if all(answers == answered[0] for answers in answered):
            return Work("duplicate", answered[0], [*notes, f"One variant is in {names}."])
        notes.append(f"One variant, with different answers, is in {names}. Keep one and regrade.")
        return Work("duplicate", None, notes)
    if not sound[0].answers:
        notes.append(
            f"{sound[0].file} has no recorded answer: not run, or its outputs were cleared."
        )
        return Work("never-run", {}, notes)
    return Work("graded", sound[0].answers, notes)

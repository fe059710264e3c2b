"""Grade a paper exam from what its markers have typed."""

from course_lm.coursework.grade.holds import Hold, set_points
from course_lm.coursework.grade.scores import Outcome, Score, blank, by_marks, checked
from course_lm.coursework.grade.work import Files, Work
from course_lm.coursework.store.facts import Facts, Mark, Script, SetVersion
from course_lm.coursework.store.key import Entry, Key, Question
from course_lm.coursework.store.summary import Status
from course_lm.teaching.exercises.check_table import first_match

TELLING_LEAD = 3
"""Answers fit another version if it leads by this much. A right number counts 3, since chance
seldom gives one, and a known slip or a right choice counts 1."""


def find_script(student: str, key: Key, facts: Facts) -> Work:
    """Settle which version a student sat."""
    scripts = [script for script in facts.said(Script, student) if script.is_filled_in]
    if not scripts:
        return Work(Status.ABSENT, Files())
    decided = {decision.code for decision in facts.said(SetVersion, student)}
    codes = sorted(decided or {script.version for script in scripts if script.version})
    doubt = ""
    if len(codes) != 1:
        doubt = f"The sheets give {' and '.join(codes) or 'no code'} as the version."
    elif not decided:
        fits = {code: fit(scripts, version) for code, version in key.versions.items()}
        if fits[best := max(fits, key=fits.__getitem__)] >= fits[codes[0]] + TELLING_LEAD:
            doubt = (
                f"The version is given as {codes[0]}, but the answers fit {best}. See the paper."
            )
            codes.append(best)
    if doubt:
        options = tuple(f"--version {code}" for code in codes or ["CODE"])
        return Work(Status.HELD, Files(), hold=Hold(doubt, options))
    comment = "\n".join(sorted({script.comment for script in scripts if script.comment}))
    return Work(Status.GRADED, Files(), solved=key.versions[codes[0]], comment=comment)


def fit(scripts: list[Script], version: Entry) -> int:
    """Count the signs that these answers were given to this version."""
    answers = {name: answer for script in scripts for name, answer in script.answers.items()}
    signs = 0
    for name, answer in answers.items():
        row = first_match(version.checks[name], answer)
        if row and row["verdict"] == Outcome.RIGHT:
            signs += 1 if isinstance(answer, str) else TELLING_LEAD
        elif row and row["verdict"] == Outcome.SLIP and not isinstance(answer, str):
            signs += 1
    return signs


def score_script(question: Question, student: str, version: Entry, facts: Facts) -> Score:
    """A marker's own mark outranks what the final answer earns."""
    scripts, name = facts.said(Script, student), question.id
    answers = [script.answers[name] for script in scripts if name in script.answers]
    score = Score(question, Outcome.UNMARKED, None, "Not marked yet.")
    if any(answer != answers[0] for answer in answers):
        reason = f"The sheets give different answers to {name}. Make them agree."
        score = Score(question, Outcome.UNMARKED, None, hold=Hold(reason, (set_points(name),)))
    elif answers:
        score = checked(question, answers[0], version) if answers[0] else blank(question)
    marks = [Mark(sheet_name(s), s.marks[name], score.slip) for s in scripts if name in s.marks]
    return by_marks(score, marks)


def sheet_name(script: Script) -> str:
    return script.sheet.replace("../", "")

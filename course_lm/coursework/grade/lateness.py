"""Whether a student's answers came late: by the instructor's word, or else by the platform's."""

from enum import StrEnum

from course_lm.coursework.grade.holds import SET_TOTAL, Hold
from course_lm.coursework.grade.students import Students
from course_lm.coursework.grade.work import Work
from course_lm.coursework.lms import sender_of
from course_lm.coursework.store.facts import (
    Account,
    Download,
    Facts,
    HandedIn,
    PlatformTiming,
    SetLate,
    Timing,
)
from course_lm.coursework.store.summary import Status


class Lateness(StrEnum):
    """Each as the gradebook shows it."""

    ON_TIME = ""
    LATE = "yes"
    UNKNOWN = "unknown"


def unseen_work(student: str, work: Work, facts: Facts) -> Hold | None:
    """Notice work that the platform shows or still awaits, and that none of the files is."""
    if work.status == Status.MISSING and any(each.stamp for each in facts.ever(Account, student)):
        reason = "The platform shows work of theirs, but no file was given. Download it."
        return Hold(reason, (SET_TOTAL, "--excused"))
    if work.status == Status.MISSING and any(a.has_time_left for a in facts.said(Account, student)):
        return Hold("They still have time to hand in.", (SET_TOTAL, "--excused"))
    if not work.file or facts.said(SetLate, student):
        return None
    timings = (facts.said(PlatformTiming, f.digest) for f in (*work.counted, *work.files.replaced))
    stamps = {word.stamp for words in timings for word in words} - {""}
    for account in facts.said(Account, student):
        if stamps and account.stamp and account.stamp not in stamps:
            reason = (
                f"The platform shows a hand-in of {account.stamp}, which is not the notebook that "
                "was graded. Get that work or, to go by this notebook, say when it came."
            )
            return Hold(reason, ("--on-time", "--late"))
    return None


def lateness_of(student: str, work: Work, facts: Facts, students: Students) -> tuple[Lateness, str]:
    """Return the reason too, if it is unknown."""
    if not work.counted:
        return Lateness.ON_TIME, ""
    said = {decision.is_late for decision in facts.said(SetLate, student)}
    said = said or said_of(work.counted, facts, students)
    if len(said) > 1:
        return Lateness.UNKNOWN, "These answers were given both as late and as on time."
    if said:
        return Lateness.LATE if True in said else Lateness.ON_TIME, ""
    if doubt := doubt_about(work, facts, students):
        return Lateness.UNKNOWN, doubt
    return Lateness.ON_TIME, ""


def said_of(copies: list[HandedIn], facts: Facts, students: Students) -> set[bool]:
    """Return what has been said on whether these copies of one piece of work came late."""
    if by_instructor := {word.is_late for f in copies for word in facts.said(Timing, f.digest)}:
        return by_instructor
    standing = [word for file in copies for word in facts.said(PlatformTiming, file.digest)]
    every = [word for file in copies for word in facts.ever(PlatformTiming, file.digest)]
    were_on_time = {word.stamp for word in every if not word.is_late}
    if any(word.is_late and word.stamp in were_on_time - {""} for word in standing):
        return {True, False}  # an extension is gone, or the last table is an old one
    by_platform = {word.is_late for word in every}
    for sender in filter(None, (sender_of(file.path) for file in copies)):
        # A name is the platform's word only if its number is that of a student there, or hidden.
        if sender.is_late is not None and (students.known_as(sender.number) or not sender.number):
            by_platform.add(sender.is_late)
    # Answers that came on time once stay on time, however often they are sent again.
    return {False} if False in by_platform else by_platform


def doubt_about(work: Work, facts: Facts, students: Students) -> str:
    """Nothing has been said of this work. Give any reason not to take it as on time."""
    downloads = facts.said(Download)
    for file in work.counted:
        sender = sender_of(file.path)
        if sender and sender.is_late and sender.is_sure:
            return f"The name of {file.path} says that it is late, but no --platform confirms it."
        if sender and sender.is_late is None and downloads:
            return (
                f"{downloads[0].name} does not show when these answers came, and may be older "
                "than they are. Download it again, and give it with --platform."
            )
    for file in work.files.replaced:
        if True in said_of([file], facts, students):
            return f"These answers replace {file.label}, which was late."
    return ""

"""Decide whose each handed-in file is, and which of a student's files counts."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from course_lm.coursework.key import Key, class_token
from course_lm.coursework.senders import Directory
from course_lm.coursework.submissions import MAX_BYTES, Submission

FAULTS = {
    "corrupt": "is damaged, or is not a notebook",
    "oversized": f"is larger than {MAX_BYTES // 10**6} MB",
    "wrong-assignment": "is not a notebook from this assignment",
    "not-a-notebook": "is {}, not a notebook",
}
IN_TOO_MANY_PATHS = 3
"""An id in the paths of this many other students' notebooks is a course code or a year."""


@dataclass
class Work:
    """What one student handed in."""

    status: str
    file: Submission | None = None
    """The notebook that counts."""
    is_undecided: bool = False
    """Whether a person must look before there can be a total."""
    notes: list[str] = field(default_factory=list)
    choices: list[Submission] = field(default_factory=list)
    """The notebooks between which a person can decide."""


@dataclass(frozen=True)
class Traced:
    file: Submission
    owner: str | None
    """Whose data the notebook holds."""
    others: frozenset[str]
    """Other students whom its path names."""

    @property
    def parties(self) -> frozenset[str]:
        return self.others | ({self.owner} if self.owner else set())

    @property
    def senders(self) -> frozenset[str]:
        return self.others or self.parties


def match_files(
    key: Key, files: list[Submission], chosen: dict[str, str], directory: Directory
) -> tuple[dict[str, Work], list[str]]:
    """Return each student's work, and a sentence for each file that is nobody's.

    ``chosen`` has the digest of the file that a person has decided is a student's work.
    """
    traced = trace(key, files, directory)
    by_digest: dict[str, list[Traced]] = defaultdict(list)
    for each in traced:
        by_digest[each.file.digest].append(each)
    takers = {digest: student for student, digest in chosen.items()}
    own, disputed, strays = defaultdict(list), defaultdict(list), []
    for each in not_withdrawn(traced, by_digest):
        taker = takers.get(each.file.digest)
        if taker and (each.others or len(by_digest[each.file.digest]) == 1):
            continue
        if each.others and each.file.answers:
            for student in each.parties:
                disputed[student].append(each)
        for student in () if each.others and each.file.answers else each.senders:
            own[student].append(each.file)
        if not each.parties:
            strays.append(f"{each.file.path} {fault_of(each.file)}.")

    work = {}
    for student in key["students"]:
        if student in chosen:
            work[student] = as_decided(by_digest[chosen[student]], own[student])
        else:
            work[student] = weigh(own[student])
        note_disputes(work[student], disputed[student])
    return work, strays


def trace(key: Key, files: list[Submission], directory: Directory) -> list[Traced]:
    owners = {entry["variant"]: student for student, entry in key["students"].items()}
    traced = []
    for file in files:
        owner = owners.get(file.variant or "")
        if owner is None and file.variant != class_token(key):
            file = replace(file, fault=file.fault or "wrong-assignment", answers={})
        others = [named for named in directory.named_in(file.path) if owner not in named]
        traced.append(Traced(file, owner, frozenset().union(*others)))
    pairs = {(other, each.owner) for each in traced for other in each.others if each.owner}
    counts = Counter(other for other, _ in pairs)
    common = {student for student, count in counts.items() if count >= IN_TOO_MANY_PATHS}
    return [replace(each, others=each.others - common) for each in traced]


def not_withdrawn(traced: list[Traced], by_digest: dict[str, list[Traced]]) -> list[Traced]:
    """A file that has left its place still counts, unless its sender has a newer one as good."""

    def age(each: Traced) -> float:
        return each.file.gone_since or float("inf")

    newest: dict[tuple[frozenset[str], bool], float] = defaultdict(float)
    for each in traced:
        for has_answers in {False, bool(each.file.answers)}:
            newest[each.senders, has_answers] = max(newest[each.senders, has_answers], age(each))
    return [
        each
        for each in traced
        if not each.file.gone_since
        or (
            each.parties
            and age(each) >= newest[each.senders, bool(each.file.answers)]
            and age(each) >= max(map(age, by_digest[each.file.digest]))  # not merely renamed
        )
    ]


def weigh(files: list[Submission]) -> Work:
    """Judge the files that are one student's beyond doubt."""
    # The same bytes in two places are one file, which was on time if either was.
    files = list({f.digest: f for f in sorted(files, key=lambda f: not f.is_late)}.values())
    answered = [file for file in files if file.answers]
    faulty = [file for file in files if file.fault]
    notes = [f"{file.path} {fault_of(file)}." for file in faulty]
    if not answered:
        unrun = [
            f"{f.path} has no recorded answer: not run, or its outputs were cleared."
            for f in files
            if not f.fault
        ]
        may_hold_work = [f for f in faulty if not unrun or f.what != "a picture"]
        if may_hold_work:
            return Work(str(may_hold_work[0].fault), is_undecided=True, notes=notes + unrun)
        return Work("never-run" if files else "missing", notes=notes + unrun)
    notes += [f"{f.path} has no recorded answer." for f in files if not f.fault and not f.answers]
    if ignored := sum(file.ignored for file in answered):
        notes.append(f"Ignored {ignored} record(s) that were damaged or from another notebook.")
    if len(answered) == 1:
        return Work("graded", answered[0], notes=notes)
    names = " and ".join(file.label for file in answered)
    if all(file.answers == answered[0].answers for file in answered):
        first = min(answered, key=lambda file: file.is_late)
        return Work("duplicate", first, notes=[*notes, f"The same answers are in {names}."])
    notes.append(f"There are different answers in {names}. Decide which counts.")
    return Work("duplicate", is_undecided=True, notes=notes, choices=answered)


def as_decided(copies: list[Traced], own: list[Submission]) -> Work:
    file = min((each.file for each in copies), key=lambda file: file.is_late)
    others = {f.digest: f for f in own if f.answers and f.digest != file.digest}.values()
    return Work("graded", file, notes=[f"{other.label} is not counted." for other in others])


def note_disputes(work: Work, disputed: list[Traced]) -> None:
    """A student's own notebook stands. Without one, nothing is given or quoted until a decision."""
    for each in disputed:
        work.notes.append(
            f"{each.file.label} was handed in as {', '.join(sorted(each.others))}'s, "
            f"but is the notebook of {each.owner}."
        )
        work.choices.append(each.file)
    if disputed and not work.file:
        work.status, work.is_undecided = "disputed", True


def fault_of(file: Submission) -> str:
    return FAULTS[file.fault].format(file.what) if file.fault else "has no id and no answer"

"""Decide whose each handed-in file is, and which of a student's files counts."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from course_lm.coursework.grade.holds import SET_TOTAL, Hold
from course_lm.coursework.grade.students import Students, Traced
from course_lm.coursework.store.facts import ChooseFile, Facts, Fault, HandedIn, Replaced
from course_lm.coursework.store.key import Entry, Key
from course_lm.coursework.store.summary import Status

IN_TOO_MANY_PATHS = 3
"""An id in the paths of this many other students' notebooks is a course code or a year."""


@dataclass
class Files:
    """The files that concern one student."""

    own: list[HandedIn] = field(default_factory=list)
    replaced: list[HandedIn] = field(default_factory=list)
    disputed: list[tuple[HandedIn, str]] = field(default_factory=list)
    """Each with the reason for the doubt."""

    @property
    def candidates(self) -> list[HandedIn]:
        """Those that could be their work."""
        return [file for file in (*self.own, *(f for f, _ in self.disputed)) if file.has_work]


@dataclass(frozen=True)
class Work:
    status: Status
    files: Files
    counted: list[HandedIn] = field(default_factory=list)
    """Every copy of the notebook that counts or, if none can be read, the files in its place."""
    notes: list[str] = field(default_factory=list)
    hold: Hold | None = None
    solved: Entry | None = None
    """The data that were worked on. A borrowed notebook is graded on those that it holds."""
    comment: str = ""
    """A marker's, on a whole paper."""

    @property
    def file(self) -> HandedIn | None:
        """The notebook that counts."""
        return next((file for file in self.counted if file.has_work), None)


def find_work(key: Key, facts: Facts, students: Students) -> tuple[dict[str, Work], list[str]]:
    """Return each student's work, and a sentence for each file that is nobody's."""
    traced = trace_all(key, facts, students)
    chosen = {name: facts.said(ChooseFile, name) for name in students.by_id}
    taken = {choice.digest: name for name, choices in chosen.items() for choice in choices}
    work = {}
    for name, files in share_out(traced, facts, students, taken).items():
        if chosen[name]:
            work[name] = as_chosen(chosen[name][0], traced, files, chosen)
        else:
            work[name] = weigh(files)
        if file := work[name].file:
            work[name] = replace(
                work[name], solved=key.students[students.by_variant[str(file.variant)]]
            )
    known = {each.file.digest for each in traced if each.senders}
    known |= {fact.old for fact in facts.every(Replaced)}
    strays = {describe(each.file) for each in traced if each.file.digest not in known}
    return work, sorted(strays)


def trace_all(key: Key, facts: Facts, students: Students) -> list[Traced]:
    """Trace the files, in an order that does not depend on when they were given."""
    files = sorted(facts.every(HandedIn), key=lambda file: (file.path, file.digest, file.time))
    # One release may find more in the same bytes than another.
    by_amount = sorted(files, key=lambda f: (len(f.unrecorded) + len(f.others), f.contents))
    readings, ours = {file.digest: file for file in by_amount}, key.class_token
    traced = []
    for seen in files:
        file = readings[seen.digest].seen_as(seen)
        if file.variant not in students.by_variant:
            file = file.emptied(None if file.variant == ours else Fault.WRONG_ASSIGNMENT)
        traced.append(students.trace(file))
    pairs = {(name, each.owner) for each in traced for name in each.named if each.owner}
    counts = Counter(name for name, _ in pairs)
    common = {name for name, count in counts.items() if count >= IN_TOO_MANY_PATHS}
    return [replace(each, named=each.named - common) for each in traced]


def share_out(
    traced: list[Traced], facts: Facts, students: Students, taken: dict[str, str]
) -> dict[str, Files]:
    """``taken`` has, by a file's digest, the student to whom a decision has given it."""
    files = {name: Files() for name in students.by_id}
    replaced = replaced_among(traced, facts.every(Replaced))
    borrowed = {each.file.digest for each in traced if each.named}
    for each in traced:
        file, (parties, doubt) = each.file, dispute_over(each, students)
        if (each.senders, file.digest) in replaced:
            for name in each.senders:
                files[name].replaced.append(file)
        elif file.digest in taken and (doubt or file.digest not in borrowed):
            # An owner keeps their own copy of a notebook that someone borrowed.
            if each.names_owner and not doubt and (taker := taken[file.digest]) != each.owner:
                doubt = f"{file.label} came under this student's name, but was given to {taker}."
                files[str(each.owner)].disputed.append((file, doubt))
        elif doubt:
            for name in parties:
                files[name].disputed.append((file, doubt))
        else:
            for name in each.senders:
                files[name].own.append(file)
    return files


def replaced_among(traced: list[Traced], facts: list[Replaced]) -> set[tuple[frozenset[str], str]]:
    """Return the senders and digest of each file that has given way to another of theirs.

    Two files that have each replaced the other both stay: an old download may have come back.
    """
    digests: dict[frozenset[str], set[str]] = defaultdict(set)
    newer: dict[str, set[str]] = defaultdict(set)
    for each in traced:
        digests[each.senders].add(each.file.digest)
    for fact in facts:
        newer[fact.old].add(fact.new)
    replaced = set()
    for senders, own in digests.items():
        after = {digest: newer[digest] & own for digest in own}
        for between in own:  # so that the successor of a successor is one too
            for digest in own:
                if between in after[digest]:
                    after[digest] |= after[between]
        replaced |= {(senders, old) for old in own if any(old not in after[n] for n in after[old])}
    return replaced


def dispute_over(each: Traced, students: Students) -> tuple[set[str], str]:
    """Return who has a claim to a notebook, and why that is in doubt, if it is."""
    if not each.owner or not each.file.has_work:
        return set(), ""
    others = {students.by_variant[v] for v in each.file.others if v in students.by_variant}
    doubts = []
    if each.named:
        doubts.append(f"was handed in as {', '.join(sorted(each.named))}'s")
    if others:
        doubts.append(f"has answers of {', '.join(sorted(others))}")
    doubt = f"{each.file.label} {' and '.join(doubts)}, but is the notebook of {each.owner}."
    return {each.owner, *each.named, *others}, doubt if doubts else ""


def weigh(files: Files) -> Work:
    """A student's own notebook stands. Without one, a dispute gives nothing until it is decided."""
    worked = [file for file in files.own if file.answers]
    worked = worked or [file for file in files.own if file.unrecorded]
    disputes = [doubt for _, doubt in files.disputed]
    notes = [describe(file) for file in files.own if not file.answers] + disputes
    choices = (*(f"--file {file.code}" for file in one_each(files.candidates)), SET_TOTAL)
    if not worked and disputes:
        return Work(
            Status.DISPUTED, files, [], notes, Hold("Whose work this is is unclear.", choices)
        )
    if not worked:
        return without_work(files, notes)
    names = " and ".join(file.label for file in one_each(worked))
    if len({file.contents for file in worked}) > 1:
        hold = Hold(f"There are different answers in {names}.", choices)
        return Work(Status.DUPLICATE, files, [], notes, hold)
    if ignored := worked[0].ignored:
        notes.append(f"Ignored {ignored} record(s) that were damaged or from another notebook.")
    if len(one_each(worked)) > 1:
        notes.append(f"The same answers are in {names}.")
        return Work(Status.DUPLICATE, files, copies(worked[0], files), notes)
    return Work(Status.GRADED, files, copies(worked[0], files), notes)


def without_work(files: Files, notes: list[str]) -> Work:
    has_notebook = any(not file.fault for file in files.own)
    # A picture beside an empty notebook is one of its plots. Any other file may hold the work.
    unread = [f for f in files.own if f.fault and not (has_notebook and f.what == "a picture")]
    if unread:
        hold = Hold("No file can be graded.", (SET_TOTAL, "--excused"))
        return Work(Status(str(unread[0].fault)), files, unread, notes, hold)
    return Work(Status.NEVER_RUN if has_notebook else Status.MISSING, files, [], notes)


def as_chosen(
    choice: ChooseFile, traced: list[Traced], files: Files, chosen: dict[str, list[ChooseFile]]
) -> Work:
    seen = [each for each in traced if each.file.digest == choice.digest]
    counted = [each.file for each in seen if choice.about in each.senders] or [seen[0].file]
    counted += copies(counted[0], files)
    others = one_each([f for f in files.candidates if f.contents != counted[0].contents])
    notes = [f"{file.label} is not counted." for file in others]
    rivals = [name for name in chosen if any(c.digest == choice.digest for c in chosen[name])]
    if len(rivals) > 1:
        hold = Hold(f"{counted[0].label} was given to {' and '.join(rivals)}.", ("--undo",))
        return Work(Status.DISPUTED, files, [], notes, hold)
    if new := [file for file in others if file.digest not in choice.among]:
        options = tuple(f"--file {file.code}" for file in (counted[0], *new))
        hold = Hold(f"{new[0].label} came after you chose {counted[0].label}.", options)
        return Work(Status.DUPLICATE, files, [], notes, hold)
    return Work(Status.GRADED, files, counted, notes)


def copies(file: HandedIn, files: Files) -> list[HandedIn]:
    return [each for each in (*files.own, *files.replaced) if each.contents == file.contents]


def one_each(files: list[HandedIn]) -> list[HandedIn]:
    """The same bytes in two places are one file."""
    return list({file.digest: file for file in files}.values())


def describe(file: HandedIn) -> str:
    """Say why a file gives no answers."""
    faults = {
        Fault.CORRUPT: "is damaged, or is not a notebook",
        Fault.OVERSIZED: f"is {file.what}",
        Fault.WRONG_ASSIGNMENT: "is not a notebook from this assignment",
        Fault.NOT_A_NOTEBOOK: f"is {file.what}, not a notebook",
        None: "has no recorded answer: not run, or its outputs were cleared",
    }
    return f"{file.path} {faults[file.fault]}."

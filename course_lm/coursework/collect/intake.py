"""Add the files in the places given to the facts, and keep a copy of each."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace
from tqdm import tqdm

from course_lm.coursework.collect.places import Found, files_in, is_archive
from course_lm.coursework.collect.submissions import named_kind, read_submissions
from course_lm.coursework.grade.students import Students
from course_lm.coursework.store.facts import Facts, HandedIn, Replaced, Timing
from course_lm.coursework.store.folders import seen_from
from course_lm.coursework.store.key import Key
from course_lm.errors import CourseError, list_some
from course_lm.files import write_whole

KEPT = "handed-in"
TOO_MANY_STRANGERS = 3
"""One or two students may hand in another assignment's notebook. More is a wrong download."""


@dataclass(frozen=True)
class Batch:
    """What one folder or zip holds now."""

    place: str
    files: list[HandedIn]
    is_late: bool | None
    """None if the instructor has not said."""


def read_batch(given: Path, is_late: bool | None, key: Key, key_folder: Path, out: Path) -> Batch:
    if out.resolve().is_relative_to(given.resolve()):
        raise CourseError("The --out folder must not be inside the submissions.")
    if given.resolve().is_relative_to(out.resolve()):
        raise CourseError(f"{given} is graded already. To regrade, name no submissions.")
    is_our_own = given.resolve().is_relative_to(key_folder.resolve())
    is_lone_file = given.is_file() and not is_archive(given)
    where, files = seen_from(out, given.resolve()), []
    with files_in(given) as found:
        # In our own folder, a notebook with no work is one as it was handed out.
        for file in read_and_keep(found, key, out, only_with_work=is_our_own):
            location = where if is_lone_file else f"{where}/{file.path.partition('/')[2]}"
            files.append(replace(file, place=where, location=location))
    if is_our_own and not files:
        raise CourseError(
            f"{given} holds the notebooks as they were handed out, with no answers. "
            "Give the files that the students handed in."
        )
    require_this_assignment(given, files, key)
    return Batch(where, files, is_late)


def fetched_batch(place: str, found: list[Found], key: Key, out: Path) -> Batch:
    """Read files that came straight from a platform, and so lie nowhere on this computer."""
    files = [replace(f, place=place, location=f.path) for f in read_and_keep(found, key, out)]
    require_this_assignment(Path(place), files, key)
    return Batch(place, files, None)


def read_and_keep(
    found: list[Found], key: Key, out: Path, only_with_work: bool = False
) -> Iterator[HandedIn]:
    questions = {question.id for question in key.questions}
    for each in tqdm(found, "Reading", delay=1, disable=None):
        for file, raw in read_submissions(each, questions):
            if only_with_work and not file.has_work:
                continue
            if raw and not (out / KEPT / file.kept_name).exists():
                write_whole(out / KEPT / file.kept_name, raw)
            yield file


def require_this_assignment(place: Path, files: list[HandedIn], key: Key) -> None:
    """The ledger forgets no file, so one that was given by mistake must not enter it."""
    variants = {file.variant for file in files if file.variant}
    ours = {key.class_token, *(entry.variant for entry in key.students.values())}
    if len(variants) >= TOO_MANY_STRANGERS and variants.isdisjoint(ours):
        raise CourseError(
            f"No notebook in {place} was made with this key, so nothing was graded. Give this "
            "assignment's submissions, and the folder from which its notebooks were handed out."
        )
    if named_kind(place.name) == "a table" and not variants:
        raise CourseError(
            f"{place} is a table, not a notebook. Give Moodle's worksheet or Canvas's gradebook "
            "after --platform, and put a marking sheet in the folder that it came from."
        )


def take_in(batches: list[Batch], facts: Facts, students: Students) -> list[str]:
    """Add one command's batches to the facts. Return what the instructor should know."""
    present = {(file.path, file.digest) for batch in batches for file in batch.files}
    here = {(students.trace(f).senders, f.digest) for batch in batches for f in batch.files}
    notices = []
    for batch in sorted(batches, key=lambda each: each.is_late is True):  # the late ones last
        earlier = facts.every(HandedIn)
        gone = [f for f in earlier if f.lies_in(batch.place) and (f.path, f.digest) not in present]
        gone = [f for f in gone if (students.trace(f).senders, f.digest) not in here]
        for fact in replacements(gone, batch.files, students):
            facts.add(fact)
        own = [file for file in batch.files if innermost(file, batches) is batch]
        known = {replace(file, time="").fingerprint for file in earlier}
        for file in own:
            if replace(file, time="").fingerprint not in known:
                facts.add(file)
        notices += time_batch(Batch(batch.place, own, batch.is_late), earlier, facts, students)
    return notices


def innermost(file: HandedIn, batches: list[Batch]) -> Batch:
    """A file in ``subs/late`` goes by what was said of that folder, not of ``subs``."""
    around = (batch for batch in batches if file.lies_in(batch.place))
    return max(around, key=lambda batch: (len(batch.place), batch.is_late is not None))


def replacements(
    gone: list[HandedIn], here: list[HandedIn], students: Students
) -> Iterator[Replaced]:
    """A file that has left its place still counts, unless its sender has one as good there."""
    by_senders, by_location = defaultdict(list), {file.location: file for file in here}
    for file in here:
        by_senders[students.trace(file).senders].append(file)
    for old in gone:
        if senders := students.trace(old).senders:
            as_good = [new for new in by_senders[senders] if worth_of(new) >= worth_of(old)]
            for new in as_good:
                yield Replaced(old.digest, new.digest)
                if new.time < old.time:  # perhaps an earlier download, so both stay and are held
                    yield Replaced(new.digest, old.digest)
        elif old.location in by_location:
            yield Replaced(old.digest, by_location[old.location].digest)


def worth_of(file: HandedIn) -> tuple[bool, bool]:
    return bool(file.answers), file.has_work


def time_batch(
    batch: Batch, earlier: list[HandedIn], facts: Facts, students: Students
) -> list[str]:
    """Record what was said of a batch. Answers that had already come on time stay on time."""
    digests = defaultdict(set)
    for file in (*earlier, *batch.files):
        digests[file.contents].add(file.digest)
    late = {
        contents
        for contents, copies in digests.items()
        if any(word.is_late for digest in copies for word in facts.said(Timing, digest))
    }
    given = {file.contents for file in batch.files}
    if batch.is_late is None:
        had = {file.contents for file in earlier if file.lies_in(batch.place)}
        words = "came late before, and stay late. To change that, give their files as --on-time"
        return notice_on(batch, (given - had) & late, words, students)
    on_time = already_on_time(batch, earlier, late) if batch.is_late else set()
    for contents in given - on_time:
        for digest in digests[contents]:
            facts.say(Timing(batch.is_late, about=digest))
    words = "came on time before, and stay on time. To change that, use decide with --late"
    return notice_on(batch, given & on_time, words, students)


def already_on_time(batch: Batch, earlier: list[HandedIn], late: set[str]) -> set[str]:
    """Return the work that a batch given as late does not make late."""
    # Work that was seen only as part of a folder around this one has had nothing said of it.
    apart = [f for f in earlier if f.place == batch.place or not f.lies_in(batch.place)]
    on_time = {file.contents for file in apart} - late
    if not {file.contents for file in batch.files} <= on_time:
        return on_time
    # With nothing new in it, this is no later download. The instructor corrects an earlier run.
    elsewhere = {file.contents for file in earlier if not file.lies_in(batch.place)}
    if not elsewhere and len(batch.files) > 1:
        raise CourseError(
            "The place after --late holds the whole class's work, as it was graded before, and "
            "nothing new. If some of it was late, use course-lm decide with --late."
        )
    return elsewhere - late


def notice_on(batch: Batch, contents: set[str], words: str, students: Students) -> list[str]:
    files = [file for file in batch.files if file.contents in contents]
    names = sorted({name for file in files for name in students.trace(file).senders})
    return [f"The answers of {list_some(names)} {words}."] if names else []

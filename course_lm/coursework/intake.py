"""Add what was handed in to the ledger, and keep a copy of each file."""

from pathlib import Path

from tqdm import tqdm

from course_lm.coursework.key import Key, class_token
from course_lm.coursework.ledger import KEPT, Ledger
from course_lm.coursework.places import files_in
from course_lm.coursework.platforms import moodle
from course_lm.coursework.senders import sent_by
from course_lm.coursework.submissions import Submission, named_kind, read_submissions
from course_lm.errors import CourseError
from course_lm.files import write_whole

TOO_MANY_STRANGERS = 3
"""One or two students may hand in another assignment's notebook. More is a wrong download."""


def take_in(
    place: Path, is_late: bool | None, ledger: Ledger, key: Key, folder: Path, out: Path
) -> None:
    """``is_late`` is None if the instructor has not said, and what was said earlier then stands."""
    where = str(place.resolve())
    if out.resolve().is_relative_to(where):
        raise CourseError("The --out folder must not be inside the submissions.")
    if Path(where).is_relative_to(out.resolve()):
        raise CourseError(f"{place} is graded already. To regrade, name no submissions.")
    is_our_own = Path(where).is_relative_to(folder.resolve())
    known = {(file.path, file.digest): file for file in ledger.files if file.place == where}
    for file in known.values():
        file.gone_since = file.gone_since or ledger.runs
    questions, taken = {question["id"] for question in key["questions"]}, []
    from_moodle = {(by.number, f.digest): f for f in ledger.files if (by := moodle.sent_by(f.path))}
    with files_in(place) as files:
        for found in tqdm(files, "Reading", delay=1, disable=None):
            for file, raw in read_submissions(found):
                if is_our_own and not file.answers:
                    continue  # a notebook as it was handed out
                file.place, sent = where, sent_by(file.path)
                file.is_late = sent is not None and sent.is_late
                if sent and (copy := from_moodle.get((sent.number, file.digest))):
                    file.take_timing_of(copy)  # a second download makes nothing on time
                file.answers = {q: answer for q, answer in file.answers.items() if q in questions}
                kept = known.setdefault((file.path, file.digest), file)
                if kept is file:
                    ledger.files.append(file)
                kept.gone_since = 0
                if is_late is not None:
                    kept.is_late, kept.is_timed_by_hand = is_late, True
                if raw and not (out / KEPT / file.kept_name).exists():
                    write_whole(out / KEPT / file.kept_name, raw)
                taken.append(file)
    if is_our_own and not taken:
        raise CourseError(
            f"{place} holds the notebooks as they were handed out, with no answers. "
            "Give the files that the students handed in."
        )
    require_this_assignment(place, taken, key)


def require_this_assignment(place: Path, files: list[Submission], key: Key) -> None:
    """The ledger forgets no file, so one that was given by mistake must not enter it."""
    variants = {file.variant for file in files if file.variant}
    ours = {class_token(key), *(entry["variant"] for entry in key["students"].values())}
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

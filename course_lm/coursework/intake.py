"""Add what was handed in to the ledger, and keep a copy of each file."""

from pathlib import Path

from tqdm import tqdm

from course_lm.coursework.key import Key
from course_lm.coursework.ledger import KEPT, Ledger
from course_lm.coursework.places import files_in
from course_lm.coursework.senders import sent_by
from course_lm.coursework.submissions import read_submissions
from course_lm.errors import CourseError
from course_lm.files import write_whole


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
    questions, taken = {question["id"] for question in key["questions"]}, 0
    with files_in(place) as files:
        for found in tqdm(files, "Reading", delay=1, disable=None):
            for file, raw in read_submissions(found):
                if is_our_own and not file.answers:
                    continue  # a notebook as it was handed out
                file.place, sent = where, sent_by(file.path)
                file.is_late = sent is not None and sent.is_late
                file.answers = {q: answer for q, answer in file.answers.items() if q in questions}
                kept = known.setdefault((file.path, file.digest), file)
                if kept is file:
                    ledger.files.append(file)
                kept.gone_since = 0
                if is_late is not None:
                    kept.is_late, kept.is_timed_by_hand = is_late, True
                if raw and not (out / KEPT / file.kept_name).exists():
                    write_whole(out / KEPT / file.kept_name, raw)
                taken += 1
    if is_our_own and not taken:
        raise CourseError(
            f"{place} holds the notebooks as they were handed out, with no answers. "
            "Give the files that the students handed in."
        )

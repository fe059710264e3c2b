"""Hand out an assignment: a notebook for each student on the roster, and one key."""

import multiprocessing
import os
import signal
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

from tqdm import tqdm

from course_lm.errors import CourseError
from course_lm.teaching.coursework.assignment import read_assignment
from course_lm.teaching.coursework.files import claim_folder, write_whole
from course_lm.teaching.coursework.handout import make_handout
from course_lm.teaching.coursework.key import Entry, new_key, read_key, write_key
from course_lm.teaching.coursework.reruns import require_same_assignment, require_same_students
from course_lm.teaching.coursework.roster import Details, read_roster

WORTH_SHARING = 100
"""From this many students on, several processes do the work."""


def assign(file: Path, roster: Path, out: Path, id_column: str = "student_id") -> tuple[int, int]:
    """Write what is not there yet. Return how many students are new, and how many there are."""
    assignment, students = read_assignment(file), read_roster(roster, id_column)
    key, notebooks = new_key(assignment), out / "students"
    stored = read_key(out) if (out / "key.json").exists() else None
    if stored and stored["students"]:
        require_same_assignment(stored, assignment)
        require_same_students(stored, students)
        key = stored
    elif stored:  # a first run was interrupted, and its notebooks follow from this secret
        key["secret"] = stored["secret"]
    elif notebooks.is_dir() and any(notebooks.iterdir()):
        raise CourseError(f"{notebooks} holds notebooks, but their key.json is gone. Put it back.")
    claim_folder(out)
    if not key["students"]:
        write_key(out, key)

    known = key["students"]
    wanted = {
        student: known[student]["details"] if student in known else details
        for student, details in students.items()
        if student not in known or not (notebooks / f"{student}.ipynb").exists()
    }
    added = {}
    made = zip(wanted, make_handouts(file, key["secret"], wanted), strict=True)
    for student, (text, entry) in tqdm(made, "Assigning", len(wanted), delay=1, disable=None):
        if student not in known:
            added[student] = entry
        elif entry["notebook_sha256"] != known[student]["notebook_sha256"]:
            raise CourseError(
                f"The notebook of {student} is gone, and would now come out differently. "
                "Restore it from a backup, or leave that student out of this roster."
            )
        write_whole(notebooks / f"{student}.ipynb", text)
    if added:
        write_key(out, {**key, "students": known | added})
    return len(added), len(known) + len(added)


def make_handouts(
    file: Path, secret: str, students: dict[str, Details]
) -> Iterator[tuple[str, Entry]]:
    assignment_in.cache_clear()
    make = partial(handout_from_file, file, secret)
    if len(students) < WORTH_SHARING:
        yield from map(make, students, students.values())
        return
    # The processes already fill the cores, so each new one is told to keep its BLAS to one thread.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    pool = ProcessPoolExecutor(
        min(os.cpu_count() or 1, 8),
        multiprocessing.get_context("spawn"),
        initializer=leave_interrupts_to_parent,
    )
    try:
        yield from pool.map(make, students, students.values(), chunksize=20)
    finally:
        pool.shutdown(cancel_futures=True)


def leave_interrupts_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


assignment_in = cache(read_assignment)


def handout_from_file(file: Path, secret: str, student: str, details: Details) -> tuple[str, Entry]:
    """Each process reads the file itself, since private exercises cannot be sent to it."""
    return make_handout(assignment_in(file), secret, student, details)

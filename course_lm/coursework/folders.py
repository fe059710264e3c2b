"""Take charge of an instructor's folder: out of git's sight, and for one command at a time."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from course_lm.errors import CourseError
from course_lm.files import contents_of, write_whole

IGNORE_ALL = "# Written by course-lm: answers and marks stay out of git.\n*\n"


@contextmanager
def claimed(folder: Path, sign: str) -> Iterator[None]:
    """Lock a folder that is new, or is ours. ``sign`` is a file that only our folders have."""
    marker = folder / ".gitignore"
    if folder.is_file():
        raise CourseError(f"{folder} is a file. Give --out a new or empty folder.")
    is_in_use = contents_of(folder) or marker.exists() or (folder / ".git").exists()
    if not (marker.is_file() and marker.read_text("latin-1") == IGNORE_ALL):
        if is_in_use and not (folder / sign).is_file():
            raise CourseError(f"{folder} holds other files. Give --out a new or empty folder.")
        if not marker.exists():
            write_whole(marker, IGNORE_ALL)
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print(f"Waiting for another course-lm command to finish with {folder}.", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()

"""Have git track a course's own files, and nothing else: no roster, export, quiz or marks."""

import re
import shutil
import subprocess
from collections.abc import Collection, Iterator

from course_lm.course.folder import Course
from course_lm.errors import list_some
from course_lm.files import write_whole

BEGIN = "# course-lm: git tracks only the course. Add your own lines below this part."
USED = "# The other files that the pages use. `course-lm build` keeps this list."
END = "# course-lm: end"
OUR_PART = re.compile(rf"{re.escape(BEGIN)}.*?{re.escape(END)}", re.DOTALL)
TRACKED_ANYWAY = re.compile(
    r"book/(chapters/|reference/)?[^/]*\.(ipynb|md)|datasets/[^/]*\.(csv|xlsx|md)"
)
COURSE = """\
*
!*/
/*/
!/.course-lm/
!/.github/
!/_static/
!/book/
!/datasets/
!/.gitignore
!/.gitattributes
!/_config.yml
!/_toc.yml
!/README.md
!/LICENSE
!/.course-lm/*
!/.github/workflows/*.yml
!/_static/**
!/book/LICENSE
!/book/*.ipynb
!/book/*.md
!/book/chapters/*.ipynb
!/book/chapters/*.md
!/book/reference/*.ipynb
!/book/reference/*.md
!/book/exercises/*.py
!/book/assignments/*.toml
!/datasets/*.csv
!/datasets/*.xlsx
!/datasets/*.md
.ipynb_checkpoints/
.DS_Store
~$*"""


def our_part(used: Collection[str] = ()) -> str:
    used = [name for name in used if not TRACKED_ANYWAY.fullmatch(name)]
    folders = {name.partition("/")[0] + "/" for name in used if "/" in name}
    names = sorted({*used, *folders} - {"book/", "datasets/"})
    lines = ["!/" + re.sub(r"[\\*?\[]| $", r"\\\g<0>", name) for name in names]
    return "\n".join([BEGIN, COURSE, USED, *lines, END])


def read_gitignore(course: Course) -> bytes:
    path = course.root / ".gitignore"
    return path.read_bytes() if path.exists() else b""


def start_ignoring(course: Course) -> bool:
    """Put our part first, since in this file the later line wins. Tell whether it is new."""
    written = read_gitignore(course).removeprefix(b"\xef\xbb\xbf")
    if BEGIN.encode() in written:
        return False
    write_whole(course.root / ".gitignore", f"{our_part()}\n".encode() + written)
    return True


def track(course: Course, used: Collection[str]) -> Iterator[str]:
    """List the files that the site was built from. Yield a notice if git has others."""
    written = read_gitignore(course).decode(errors="surrogateescape")
    if not OUR_PART.search(written):
        return
    part = our_part(used)
    listed = OUR_PART.sub(lambda _: part, written)
    if listed != written:
        write_whole(course.root / ".gitignore", listed.encode(errors="surrogateescape"))
    if shutil.which("git"):
        command = ["git", "ls-files", "-z", "--cached", "--ignored", "--exclude-standard"]
        found = subprocess.run(command, cwd=course.root, capture_output=True, check=False).stdout
        if names := found.decode(errors="replace").split("\0")[:-1]:
            yield (
                f"Git still tracks files that are no part of the course: {list_some(names, 10)}. "
                "Take each out with `git rm --cached FILE`. Earlier commits will still hold it."
            )

"""Push what students get to GitHub: their notebooks for hosted services, and the site."""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from course_lm.errors import CourseError
from course_lm.publishing.cache import write_changed
from course_lm.publishing.edition.edition import Edition
from course_lm.publishing.edition.hosted import BRANCH
from course_lm.publishing.edition.student_folder import students_files
from course_lm.publishing.site.build import MANIFEST, Built
from course_lm.teaching.notebook.cells import REQUIREMENTS

SITE_BRANCH = "gh-pages"
BINDERS_PYTHON = b"python-3.12\n"
"""Binder's default is older than the package accepts."""
VISIBILITY = "COURSE_LM_SOURCE_VISIBILITY"
"""The workflow sets this to what GitHub says of the course's own repository."""
AUTHOR = ("-c", "user.name=course-lm", "-c", "user.email=course-lm@localhost")


def require_safe(edition: Edition) -> None:
    if edition.withheld and os.environ.get(VISIBILITY) == "public":
        raise CourseError(
            "This repository is public, so the solutions that the course keeps back can be read "
            "in book/exercises. Make it private, and publish to a students_repository."
        )
    students = edition.settings.students_repository
    if students and plain(students) == plain(origin_of(edition.course.root)):
        raise CourseError(
            f"students_repository is {students}, to which this folder itself is pushed. It must be "
            "a second repository, which holds nothing else."
        )


def plain(address: str) -> str:
    """Return OWNER/NAME, whether the address is for HTTPS or for SSH."""
    return "/".join(
        address.lower().rstrip("/").removesuffix(".git").replace(":", "/").split("/")[-2:]
    )


def origin_of(folder: Path) -> str:
    command = ["git", "config", "--get", "remote.origin.url"]
    found = subprocess.run(command, cwd=folder, capture_output=True, check=False).stdout
    address = os.fsdecode(found).strip()
    return str(folder / address) if address.startswith(".") else address


def push_branches(edition: Edition, built: Built, site: Path) -> Iterator[str]:
    """Yield a line for each branch that was pushed."""
    settings = edition.settings
    remote = settings.students_repository or origin_of(edition.course.root) or settings.repository
    if settings.students_repository:
        names = [MANIFEST, *(site / MANIFEST).read_text("utf-8").splitlines()]
        files = {name: (site / name).read_bytes() for name in names}
        push(files, remote, SITE_BRANCH, keep_history=False)
        yield f"The site is on the branch {SITE_BRANCH} of {remote}"
    if settings.public_repository and settings.address:
        files = students_files(edition, built.notebooks)
        files["requirements.txt"] = (site / REQUIREMENTS).read_bytes()
        push(files | {"runtime.txt": BINDERS_PYTHON}, remote, BRANCH, keep_history=True)
        yield f"The students' notebooks are on the branch {BRANCH} of {settings.public_repository}"


def push(files: Mapping[str, bytes], remote: str, branch: str, *, keep_history: bool) -> None:
    """Make the branch hold exactly these files, from a new repository that has no others.

    nbgitpuller merges, so the notebooks need their history. The site must have none, or a solution
    that is now kept back could be read there. Its custom domain, which GitHub stores in it, stays.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder, name = Path(scratch), f"refs/heads/{branch}"
        git(folder, "init", "--quiet")
        write_changed(folder, files)
        parents = []
        if git(folder, "ls-remote", remote, name):
            git(folder, "fetch", "--quiet", "--depth=1", remote, name)
            if keep_history:
                parents = ["-p", "FETCH_HEAD"]
            elif not git(folder, "ls-tree", "FETCH_HEAD", MANIFEST):
                raise CourseError(
                    f"The branch {branch} of {remote} holds another site, which would be lost. "
                    "Delete that branch, or name another students_repository."
                )
            elif git(folder, "ls-tree", "FETCH_HEAD", "CNAME"):
                git(folder, "checkout", "FETCH_HEAD", "--", "CNAME")
        git(folder, "-c", "core.autocrlf=false", "add", "--all", "--force")
        tree = git(folder, "write-tree")
        if parents and tree == git(folder, "rev-parse", "FETCH_HEAD^{tree}"):
            return
        commit = git(folder, *AUTHOR, "commit-tree", tree, *parents, "-m", "Publish the course")
        git(folder, "push", "--quiet", remote, f"{'' if keep_history else '+'}{commit}:{name}")


def git(folder: Path, *words: str) -> str:
    done = subprocess.run(["git", *words], cwd=folder, capture_output=True, check=False)
    if done.returncode:
        said = done.stderr.decode(errors="replace").strip()
        raise CourseError(f"The site is built, but git could not publish it:\n{said}")
    return done.stdout.decode().strip()

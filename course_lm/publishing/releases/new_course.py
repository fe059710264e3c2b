"""Give an instructor a course of their own, and bring later releases of the book into it."""

import hashlib
import json
import re
from pathlib import Path

from course_lm.course.folder import INSTALLED, Course
from course_lm.course.sources import read_notebook_json, read_yaml
from course_lm.errors import CourseError, suggest
from course_lm.files import contents_of, files_under, write_whole
from course_lm.publishing.releases.wheel import pack_wheel

OURS = ".course-lm"
"""Holds the release that the course last took: its wheel, and a digest of each of its files."""
RELEASE = f"{OURS}/release.json"
WORKFLOW = Path(__file__).parents[1] / "templates" / "publish.yml"
IGNORED = "_build/\n.venv/\n.ipynb_checkpoints/\n__pycache__/\nprivate/\nupdates/\n"


def routes() -> dict[str, dict[str, list[str]]]:
    """Return each route's chapters and assignments. A students' package has no routes."""
    path = INSTALLED / "book" / "assignments" / "routes.yml"
    return read_yaml(path) if path.is_file() else {}


def require_whole_release() -> None:
    if not routes():
        raise CourseError("This is a students' package. Install course-lm from its own source.")


def new_course(folder: Path, route: str | None) -> None:
    require_whole_release()
    known = routes()
    if route is not None and route not in known:
        raise CourseError(f"There is no route {route!r}. {suggest(route, known)}")
    if folder.is_file() or contents_of(folder):
        raise CourseError(f"{folder} holds other files. Name a new or empty folder.")
    chosen = known.get(route or "", {})
    for name, path in released_files().items():
        is_for_another_route = path.suffix == ".toml" and chosen
        if not is_for_another_route or path.stem in chosen["assignments"]:
            write_whole(folder / name, path.read_bytes())
    config = (INSTALLED / "_config.yml").read_text("utf-8")
    write_whole(folder / "_config.yml", config.replace("check_prose: true", "check_prose: false"))
    write_whole(folder / "_toc.yml", contents_for(chosen.get("chapters")))
    write_whole(folder / ".github" / "workflows" / "publish.yml", WORKFLOW.read_bytes())
    (folder / "private").mkdir()
    with (folder / ".gitignore").open("a", encoding="utf-8") as file:
        file.write(IGNORED)
    note_release(folder)


def released_files() -> dict[str, Path]:
    """Return the installed release's files that a course has its own copy of."""
    paths = [*files_under(INSTALLED / "book"), *files_under(INSTALLED / "datasets")]
    files = {path.relative_to(INSTALLED).as_posix(): path for path in paths}
    only_ours = re.compile(r"book/instructors/|.*/routes\.yml|datasets/.*\.(py|json)")
    return {name: path for name, path in files.items() if not only_ours.match(name)}


def contents_for(chapters: list[str] | None) -> str:
    """What is not on the route stays as comments, so that a small edit brings it back."""

    def is_left_out(line: str) -> bool:
        _, is_chapter, name = line.strip().partition("- file: book/chapters/")
        return bool(is_chapter) and chapters is not None and name not in chapters

    text = (INSTALLED / "_toc.yml").read_text("utf-8").partition("  - caption: For instructors")[0]
    opening, *parts = re.split(r"(?m)^(?=  - caption:)", text)
    written = [opening]
    for part in parts:
        lines = part.splitlines(keepends=True)
        is_empty = all(is_left_out(line) for line in lines if "- file:" in line)
        written += [as_comment(line) if is_empty or is_left_out(line) else line for line in lines]
    return "".join(written)


def as_comment(line: str) -> str:
    return re.sub(r"^ *", r"\g<0># ", line)


def note_release(folder: Path) -> None:
    parts = [INSTALLED / "_config.yml", INSTALLED / "_toc.yml"]
    parts += [*files_under(INSTALLED / "book"), *files_under(INSTALLED / "datasets")]
    name, wheel = pack_wheel({p.relative_to(INSTALLED).as_posix(): p.read_bytes() for p in parts})
    for old in (folder / OURS).glob("*.whl"):
        old.unlink()
    write_whole(folder / OURS / name, wheel)
    digests = {name: fingerprint(path) for name, path in released_files().items()}
    write_whole(folder / RELEASE, json.dumps({"format": 1, "files": digests}, indent=1))


def fingerprint(path: Path) -> str:
    """Digest what a person wrote. New outputs, or Windows line ends, are no change."""
    content = path.read_bytes().replace(b"\r\n", b"\n")
    if path.suffix == ".ipynb":
        notebook = read_notebook_json(path)
        written = [
            [cell["source"], *map(cell["metadata"].get, ("slide", "mystnb", "given", "quotes"))]
            + (cell["metadata"].get("tags") or [])
            for cell in notebook["cells"]
            if "exercise" not in cell["metadata"]
        ]
        content = json.dumps(
            [written, notebook["metadata"].get("course_lm")], sort_keys=True
        ).encode()
    return hashlib.sha256(content).hexdigest()[:16]


def update(course: Course) -> list[str]:
    """Take each file that the release has changed and the instructor has not. Say what was done."""
    require_whole_release()
    try:
        taken = json.loads((course.root / RELEASE).read_bytes())["files"]
    except (OSError, ValueError, KeyError):
        raise CourseError(
            f"{course.root} has no readable {RELEASE}. Run this in a folder that new-course made."
        ) from None
    renamed = {f"book/chapters/{c.name}.ipynb": c.path for c in course.every_chapter}
    said = []
    for name, released in released_files().items():
        theirs, new = renamed.get(name, course.root / name), fingerprint(released)
        now = fingerprint(theirs) if theirs.is_file() else None
        if new in (taken.get(name), now) or (now is None and name in taken):
            continue  # the release has not changed it, or the instructor has deleted it
        if now == taken.get(name):
            write_whole(theirs, released.read_bytes())
            how = (
                "Updated"
                if now
                else "Added, to list in _toc.yml if you want it:"
                if released.suffix == ".ipynb"
                else "Added"
            )
            said.append(f"{how} {course.relative(theirs)}")
        else:
            write_whole(course.root / "updates" / name, released.read_bytes())
            said.append(f"Kept your {course.relative(theirs)}. The new one is updates/{name}")
    note_release(course.root)
    return said

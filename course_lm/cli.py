"""The ``course-lm`` command. Each subcommand imports what it needs, and only that."""

import argparse
import importlib.util
import io
import json
import os
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from importlib.metadata import distribution, version
from pathlib import Path

from course_lm.errors import CourseError

Command = Callable[[argparse.Namespace], None]


def build(args: argparse.Namespace) -> None:
    """Run the chapters, and build the site with its slides."""
    require_book_tools()
    from course_lm.publishing.site import build_site

    build_site(args.out, solutions=not args.no_solutions, pdf=args.pdf)
    print(f"The site is ready: open {args.out / 'index.html'}")


def refresh(args: argparse.Namespace) -> None:
    """Run the book's notebooks, store their outputs, and check their prose."""
    require_book_tools()
    from course_lm.publishing.verification import refresh_and_check

    if faults := refresh_and_check(args.notebooks):
        raise CourseError("The outputs are stored, but:\n" + "\n".join(faults))
    print("The outputs are stored, and the prose agrees with them.")


def start(args: argparse.Namespace) -> None:
    """Copy the chapters into a folder to work in. Nothing is overwritten."""
    from course_lm.teaching import starting

    copied, kept = starting.start(args.folder)
    print(f"Copied {copied} files, and left {kept} that were already there.")
    if importlib.util.find_spec("jupyterlab"):
        print(f'Now run: jupyter lab "{args.folder}"')
    else:
        print(f"To open them you need JupyterLab: {install_command('lab')}")


def exercises(args: argparse.Namespace) -> None:
    """List the exercises: id, chapter, kind of answer, whose data, and title."""
    from course_lm.teaching.catalogue import chapter_exercises, chapters

    for chapter in chapters():
        for each in chapter_exercises(chapter):
            data = "own data" if each.data else "same for all"
            print(f"{each.id:38} {chapter[:2]}  {each.kind:8} {data:13} {each.title}")


def new_assignment(args: argparse.Namespace) -> None:
    """Write a commented, working assignment to edit."""
    from course_lm.teaching.coursework.assignment import write_example

    write_example(args.file, args.ready)
    print(f"Wrote {args.file}.")


def assign(args: argparse.Namespace) -> None:
    """Write each student's notebook and the key. Run it again to add late students."""
    from course_lm.teaching.coursework import assigning

    added, total = assigning.assign(args.file, args.roster, args.out, args.id_column)
    print(f"Added {added} of {total} students. Hand out the files in {args.out / 'students'}.")
    print(f"Keep {args.out / 'key.json'} private, and back it up: grading needs it.")


def grade(args: argparse.Namespace) -> None:
    """Grade handed-in notebooks, without running them."""
    from course_lm.teaching.coursework import grading

    results, strays = grading.grade(args.folder, args.submissions, args.out)
    statuses = Counter(result.status for result in results)
    print(", ".join(f"{count} {status}" for status, count in statuses.most_common()) + ".")
    if strays:
        print(f"{len(strays)} file(s) match no student; the report lists them.")
    if doubtful := sum(bool(result.notes) for result in results):
        print(f"{doubtful} student(s) need a look; the report says why.")
    if any(result.questions_that_are("unmarked") for result in results):
        print(f"Fill in the marks in {args.out / 'marking'}, then run this again.")
    print(f"See {args.out / 'gradebook.csv'} and {args.out / 'report.html'}.")


def require_book_tools() -> None:
    needed = ("jupyter_book", "ipykernel", "sphinx_revealjs", "sphinx-mathjax-offline")
    if not all(map(importlib.util.find_spec, needed)):
        raise CourseError(f"This needs the book's tools: {install_command('book')}")


def install_command(extra: str) -> str:
    """The project is not on PyPI, so name the place that it was installed from."""
    origin = json.loads(distribution("course-lm").read_text("direct_url.json") or "{}")
    if "url" not in origin:
        return f'in the project\'s folder, pip install ".[{extra}]"'
    prefix = "git+" if "vcs_info" in origin else ""
    return f'pip install "course-lm[{extra}] @ {prefix}{origin["url"]}"'


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="course-lm", description="A course on linear regression.")
    parser.add_argument("--version", action="version", version=version("course-lm"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(function: Command) -> Callable[..., argparse.Action]:
        name, words = function.__name__.replace("_", "-"), function.__doc__
        subparser = commands.add_parser(name, help=words, description=words)
        subparser.set_defaults(run=function)
        return subparser.add_argument

    command(start)("folder", type=Path, metavar="DIR")
    add = command(build)
    add("--out", type=Path, default=Path("_build/html"), metavar="DIR", help="default: %(default)s")
    add("--no-solutions", action="store_true", help="leave out solutions and answer boxes")
    add("--pdf", action="store_true", help="also print the book, with Chromium")
    command(refresh)("notebooks", type=Path, nargs="*", help="default: all of them")
    command(exercises)
    add = command(new_assignment)
    add("file", type=Path, metavar="FILE")
    add("--ready", default="example", metavar="NAME", help="a ready assignment, such as week-1")
    add = command(assign)
    add("file", type=Path, metavar="FILE", help="the assignment, in TOML")
    add("--roster", type=Path, required=True, help="CSV or .xlsx, one row for each student")
    add("--out", type=Path, required=True, metavar="DIR")
    add("--id-column", default="student_id", metavar="NAME", help="default: %(default)s")
    add = command(grade)
    add("folder", type=Path, metavar="DIR", help="the folder that assign wrote")
    add(
        "submissions",
        type=Path,
        nargs="+",
        metavar="SUBMISSIONS",
        help="folders, zips or notebooks",
    )
    add("--out", type=Path, required=True)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a console may have no ² or é
    args = make_parser().parse_args(arguments)
    try:
        args.run(args)
    except BrokenPipeError:  # as in `course-lm exercises | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (CourseError, OSError) as error:
        print(f"course-lm: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("course-lm: interrupted. Run the same command again to finish.", file=sys.stderr)
        return 130
    return 0

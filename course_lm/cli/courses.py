"""The commands that make, change, publish and open a course."""

import importlib.util
from argparse import Namespace
from pathlib import Path

from course_lm.cli.parsing import Commands
from course_lm.course.folder import PACKAGE, Course
from course_lm.errors import CourseError, require_count
from course_lm.extras import install_command, require_extra
from course_lm.publishing.releases import new_course as founding

BOOK_TOOLS = (
    "jupyter_book",
    "ipykernel",
    "sphinx_revealjs",
    "sphinx-mathjax-offline",
    "pypdf",
    "mkdocs",
    "font_source_serif_pro",
)


def start(args: Namespace) -> None:
    """Copy the chapters into a folder to work in. Nothing is overwritten."""
    from course_lm.publishing.edition import student_folder as starting
    from course_lm.publishing.edition.edition import Edition

    copied, kept = starting.start(Edition(Course.current()), args.folder)
    print(f"Copied {copied} files, and left {kept} that were already there.")
    if importlib.util.find_spec("jupyterlab"):
        print(f'Now run: jupyter lab "{args.folder}"')
    else:
        print(f"To open them you need JupyterLab: {install_command('lab')}")


def new_course(args: Namespace) -> None:
    """Make a course of your own. Every other command, run in its folder, uses that course."""
    founding.new_course(args.folder, args.route)
    print(f"Made {args.folder}. Set its name in _config.yml, and its chapters in _toc.yml.")
    print("Then, in that folder, run: course-lm build")


def update(args: Namespace) -> None:
    """Bring the installed release of the book into your course. Your changes are kept."""
    print("\n".join(founding.update(Course.current())) or "The course has this release already.")


def build(args: Namespace) -> None:
    """Run the chapters, and build the site with its slides and the students' package."""
    require_extra("book", *BOOK_TOOLS)
    from course_lm.publishing.edition.edition import Edition
    from course_lm.publishing.site.build import build_site

    edition = Edition(Course.current(), solutions=not args.no_solutions)
    kept_back = len(edition.withheld)
    build_site(edition, args.out, pdf=args.pdf)
    for notice in edition.notices():
        print(f"Note: {notice}")
    if kept_back:
        print(f"The site and its package leave out the solutions of {kept_back} exercise(s).")
    print(f"The site is ready: open {args.out / 'index.html'}")


def refresh(args: Namespace) -> None:
    """Run the course's notebooks, store their outputs, and check the numbers in their prose."""
    require_extra("book", *BOOK_TOOLS)
    from course_lm.publishing.edition.edition import Edition
    from course_lm.publishing.notebooks import verification

    edition = Edition(course := Course.current())
    if course.root.is_relative_to(PACKAGE):
        raise CourseError("Run this in a course's folder. To make one: course-lm new-course DIR")
    paths = [path.resolve() for path in args.notebooks] or edition.notebooks
    for path in set(paths) - set(edition.notebooks):
        raise CourseError(
            f"{path} is not a notebook in the _toc.yml of {course.root}. Add it there."
        )
    for line in verification.refresh(edition, paths):
        print(line)
    everything = args.check or edition.settings.check_prose
    faults = [f"{p.name}, {f}" for p in paths for f in verification.faults(edition, p, everything)]
    if any("is not in the output" in fault for fault in faults):
        faults.append(
            "Correct each number or, if it is a fact that no cell computes, list it in that "
            'cell\'s metadata, as in "given": ["2040"].'
        )
    if faults:
        raise CourseError("The outputs are stored, but:\n" + "\n".join(faults))
    whose = "the prose" if everything else "the book's own prose (--check adds yours)"
    print(f"The outputs are stored, and {whose} agrees with them.")


def exercises(args: Namespace) -> None:
    """List the exercises: id, number, kind of answer, whose data, and title."""
    from course_lm.teaching.exercises.catalogue import Catalogue

    listings = [
        each
        for each in Catalogue(Course.current()).listings.values()
        if not each.is_dropped or each.is_private
    ]
    listings.sort(key=lambda each: (each.number and each.chapter and each.chapter.number) or 10**6)
    for each in listings:
        number = each.number or ("private" if each.is_private else "-")
        data, exercise = "own data" if each.exercise.data else "same for all", each.exercise
        print(f"{exercise.id:32} {number:8} {exercise.kind:8} {data:13} {exercise.title}")


def try_(args: Namespace) -> None:
    """Try exercises on many students' data, and show each one's prompt, answer and slips."""
    from course_lm.coursework.assign.trial import try_exercise
    from course_lm.teaching.exercises.catalogue import Catalogue

    count, file = require_count("--variants", args.variants, 1, 10_000), Path(args.what)
    catalogue = Catalogue(Course.current(), [file] if file.suffix == ".py" else [])
    listings = [each for each in catalogue.listings.values() if each.file == file.resolve()]
    if file.suffix == ".py" and not listings:
        raise CourseError(f"{file} defines no exercise.")
    for listing in listings or [catalogue.find(args.what)]:
        lines, doubts = try_exercise(listing.exercise, count)
        print("\n".join([*lines, *(f"Look again: {doubt}" for doubt in doubts), ""]))


def add_commands(commands: Commands) -> None:
    commands.add(start).add_argument("folder", type=Path, metavar="DIR")
    add = commands.add(new_course).add_argument
    add("folder", type=Path, metavar="DIR")
    add("--route", metavar="NAME", help=f"{', '.join(founding.routes())}; default: every chapter")
    add = commands.add(build).add_argument
    add("--out", type=Path, default=Path("_build/html"), metavar="DIR", help="default: %(default)s")
    add("--no-solutions", action="store_true", help="leave every solution out, of the package too")
    add("--pdf", action="store_true", help="also print the book, with Chromium")
    add = commands.add(refresh).add_argument
    add("notebooks", type=Path, nargs="*", help="default: all of them")
    add("--check", action="store_true", help="check your own cells too")
    commands.add(update)
    commands.add(exercises)
    add = commands.add(try_).add_argument
    add("what", metavar="EXERCISE", help="an id, a number, or a Python file of exercises")
    add("--variants", type=int, default=50, metavar="N", help="default: %(default)s")

"""The commands that make quizzes, exams and a term's gradebook."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from course_lm.cli.homework import add_roster, warn_of_public_solutions
from course_lm.cli.parsing import Commands
from course_lm.errors import CourseError


def totals(args: Namespace) -> None:
    """Write the final grades: from a term file, or as a weighted mean of folders of grades."""
    from course_lm.coursework.term.rules import read_term, term_of
    from course_lm.coursework.term.totals import write_totals

    first, *others = args.sources
    if first.suffix.lower() != ".toml":
        term, root = term_of(args.sources, args.weights, args.drop_lowest), Path()
    elif others or args.weights or args.drop_lowest:
        raise CourseError(f"Give {first} alone: the folders, weights and drops go in that file.")
    else:
        term, root = read_term(first), first.parent
    notices = write_totals(term, root, args.out)
    print(f"Wrote {args.out}.", *notices, sep="\n")


def quiz(args: Namespace) -> None:
    """Write an assignment's questions as a quiz, in Moodle XML or as a QTI zip for Canvas."""
    from course_lm.coursework.assign.assignment import read_assignment
    from course_lm.coursework.exports import canvas_qti, moodle_xml
    from course_lm.coursework.exports.posed import pose
    from course_lm.files import PRIVATE, write_whole

    writer, suffix = {"moodle": (moodle_xml, ".xml"), "canvas": (canvas_qti, ".zip")}[args.platform]
    if args.out.suffix.lower() != suffix:
        raise CourseError(f"For {args.platform}, --out must be a {suffix} file, not {args.out}.")
    assignment = read_assignment(args.file)
    questions = pose(assignment.tasks, args.variants)
    content = writer.write(assignment.title, assignment.instructions, questions)
    write_whole(args.out, content, mode=PRIVATE)
    print(f"Wrote {args.out}, with {args.variants} variant(s) of each question. It holds answers.")
    for number, (first, *_) in enumerate(questions, start=1):
        remarks = {"written": "you mark it", "number": "", "choice": ""}
        remark = remarks.get(first.kind, writer.SEVERAL_NUMBERS)
        print(
            f"  {number}. {first.exercise.id}, {first.task.points:g} point(s)",
            remark and f"({remark})",
        )
    print(writer.HOW_TO_IMPORT.format(file=args.out))
    warn_of_public_solutions(assignment)


def exam(args: Namespace) -> None:
    """Print an exam's versions and schemes, with a sheet for the answers. It can be run again."""
    from course_lm.coursework.assign.assignment import read_assignment
    from course_lm.coursework.assign.roster import read_roster
    from course_lm.coursework.exports.paper import write_exam

    assignment, out = read_assignment(args.file), args.out
    roster = args.roster and read_roster(args.roster, args.id_column, args.encoding)
    for notice in write_exam(assignment, args.variants, roster, out):
        print(notice)
    print(f"Print {out / 'papers.pdf'}. Keep the rest of {out} to yourself, and back it up.")
    print(f"Afterwards, type the answers into {out / 'entry.xlsx'}, and run:")
    print(f'  course-lm grade "{out}" "{out / "entry.xlsx"}" --out "{out}-grades"')
    warn_of_public_solutions(assignment.on_paper())


def add_commands(commands: Commands) -> None:
    commands.heading("Set a quiz or an exam")
    add = with_variants(commands.add(quiz), out="FILE").add_argument
    add("--for", dest="platform", choices=("moodle", "canvas"), required=True)
    add_roster(with_variants(commands.add(exam), out="DIR"), is_required=False)

    commands.heading("Give final grades")
    add = commands.add(totals).add_argument
    add("sources", type=Path, nargs="+", metavar="OUT", help="term.toml, or folders of grades")
    add("--out", type=Path, required=True, metavar="FILE", help=".xlsx or .csv")
    add("--weights", type=float, nargs="+", default=[], metavar="W", help="default: all the same")
    add("--drop-lowest", type=int, default=0, metavar="N", help="drop the N that cost most")


def with_variants(parser: ArgumentParser, out: str) -> ArgumentParser:
    parser.add_argument("file", type=Path, metavar="FILE", help="the assignment, in TOML")
    parser.add_argument("--variants", type=int, required=True, metavar="N")
    parser.add_argument("--out", type=Path, required=True, metavar=out)
    return parser

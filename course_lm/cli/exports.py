"""The commands that make quizzes, exams and a term's gradebook."""

from argparse import Namespace
from pathlib import Path

from course_lm.cli.parsing import Commands
from course_lm.errors import CourseError, list_some


def totals(args: Namespace) -> None:
    """Write the term's gradebook: each student's weighted mean, in percent."""
    from course_lm.coursework.results.term import write_totals

    undecided = write_totals(args.folders, args.weights, args.drop_lowest, args.out)
    print(f"Wrote {args.out}.")
    if undecided:
        print(f"No total for {list_some(undecided, 20)}. The column of notes says why.")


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


def exam(args: Namespace) -> None:
    """Print versions of an exam that needs no computer, and a marking scheme for each."""
    from course_lm.coursework.assign.assignment import read_assignment
    from course_lm.coursework.exports.paper import write_exam

    left_out = write_exam(read_assignment(args.file), args.variants, args.out)
    print(f"Print {args.out / 'papers.pdf'}. Keep {args.out / 'schemes.pdf'} to yourself.")
    if left_out:
        print(f"Left out, as they need a computer: {', '.join(left_out)}.")


def add_commands(commands: Commands) -> None:
    add = commands.add(totals).add_argument
    add("folders", type=Path, nargs="+", metavar="OUT", help="the folders that grade wrote")
    add("--out", type=Path, required=True, metavar="FILE", help=".xlsx or .csv")
    add("--weights", type=float, nargs="+", default=[], metavar="W", help="default: all the same")
    add("--drop-lowest", type=int, default=0, metavar="N", help="drop the N that cost most")

    for command, out in ((quiz, "FILE"), (exam, "DIR")):
        add = commands.add(command).add_argument
        add("file", type=Path, metavar="FILE", help="the assignment, in TOML")
        add("--variants", type=int, required=True, metavar="N")
        add("--out", type=Path, required=True, metavar=out)
        if command is quiz:
            add("--for", dest="platform", choices=("moodle", "canvas"), required=True)

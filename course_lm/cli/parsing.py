"""What the subcommands share: how one is declared, and how a missing extra is reported."""

import argparse
import importlib.util
import json
from collections.abc import Callable
from importlib.metadata import distribution

from course_lm.errors import CourseError

Command = Callable[[argparse.Namespace], None]
BOOK_TOOLS = ("jupyter_book", "ipykernel", "sphinx_revealjs", "sphinx-mathjax-offline")


class Commands:
    def __init__(self, parser: argparse.ArgumentParser) -> None:
        self.subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(self, function: Command) -> argparse.ArgumentParser:
        """Make a subcommand from a function's name and docstring."""
        name, words = function.__name__.strip("_").replace("_", "-"), function.__doc__
        subparser = self.subparsers.add_parser(name, help=words, description=words)
        subparser.set_defaults(run=function)
        return subparser


def require_book_tools() -> None:
    if not all(map(importlib.util.find_spec, BOOK_TOOLS)):
        raise CourseError(f"This needs the book's tools: {install_command('book')}")


def install_command(extra: str) -> str:
    """The project is not on PyPI, so name the place that it was installed from."""
    origin = json.loads(distribution("course-lm").read_text("direct_url.json") or "{}")
    if "url" not in origin:
        return f'in the project\'s folder, pip install ".[{extra}]"'
    prefix = "git+" if "vcs_info" in origin else ""
    return f'pip install "course-lm[{extra}] @ {prefix}{origin["url"]}"'

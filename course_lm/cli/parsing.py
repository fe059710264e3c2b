"""How a subcommand is declared, and how the help lists them."""

import argparse
import textwrap
from collections.abc import Callable

Command = Callable[[argparse.Namespace], None]


class Commands:
    def __init__(self, parser: argparse.ArgumentParser) -> None:
        self.parser = parser
        self.subparsers = parser.add_subparsers(
            required=True, metavar="COMMAND", help="one of those below; each has its own --help"
        )
        parser.formatter_class, parser.epilog = argparse.RawDescriptionHelpFormatter, ""

    def heading(self, task: str) -> None:
        """List the commands that follow under this task."""
        self.parser.epilog = f"{self.parser.epilog}\n{task}:\n"

    def add(self, function: Command) -> argparse.ArgumentParser:
        """Make a subcommand from a function's name and docstring."""
        name, words = function.__name__.strip("_").replace("_", "-"), function.__doc__ or ""
        line = textwrap.fill(words, 80, initial_indent=f"  {name:16}", subsequent_indent=" " * 18)
        self.parser.epilog = f"{self.parser.epilog}{line}\n"
        subparser = self.subparsers.add_parser(name, description=words)
        subparser.set_defaults(run=function)
        return subparser

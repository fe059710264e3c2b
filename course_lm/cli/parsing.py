"""How a subcommand is declared."""

import argparse
from collections.abc import Callable

Command = Callable[[argparse.Namespace], None]


class Commands:
    def __init__(self, parser: argparse.ArgumentParser) -> None:
        self.subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(self, function: Command) -> argparse.ArgumentParser:
        """Make a subcommand from a function's name and docstring."""
        name, words = function.__name__.strip("_").replace("_", "-"), function.__doc__
        subparser = self.subparsers.add_parser(name, help=words, description=words)
        subparser.set_defaults(run=function)
        return subparser

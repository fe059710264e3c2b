"""An error, with the piece of the student's code that raised it."""

import ast
import difflib
import linecache
import traceback
from collections.abc import Iterable
from types import FrameType
from typing import Any

from course_lm.errors import is_students


class Mistake:
    def __init__(self, error: BaseException, variables: dict[str, Any]) -> None:
        self.error, self.message = error, str(error)
        self.variables = dict(variables)
        self.line = (error.text or "").strip() if isinstance(error, SyntaxError) else ""
        self.cell: ast.AST = ast.Module([], [])
        self.node: ast.AST | None = None
        """The expression that failed."""
        self.library_frames: list[FrameType] = []
        """The calls that this expression led to."""
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        if own := [depth for depth, frame in enumerate(frames) if is_students(frame)]:
            place = traceback.extract_tb(error.__traceback__)[own[-1]]
            self.variables |= frames[own[-1]].f_locals
            self.line, self.library_frames = place.line or "", frames[own[-1] + 1 :]
            self.cell = ast.parse("".join(linecache.getlines(place.filename)))
            self.node = node_at(self.cell, place)

    def around(self, node: ast.AST | None) -> ast.AST | None:
        """Return the expression or statement that this one is directly in."""
        return next((n for n in ast.walk(self.cell) if node in list(ast.iter_child_nodes(n))), None)

    def value_of(self, node: ast.AST | None) -> Any:
        """Look up a name such as ``fit.coef``. Return None for anything that needs running."""
        match node:
            case ast.Name(id=name):
                return self.variables.get(name)
            case ast.Attribute(value=owner, attr=name):
                return getattr(self.value_of(owner), name, None)
        return None

    def variables_of(self, kind: type) -> dict[str, Any]:
        """Return the student's variables of one type, those in the failed line first."""
        names = sorted(self.variables, key=lambda name: name not in self.line)
        found = {name: self.variables[name] for name in names if name[:1] != "_"}
        return {name: value for name, value in found.items() if isinstance(value, kind)}


def node_at(cell: ast.AST, place: traceback.FrameSummary) -> ast.AST | None:
    """Python marks where the failed expression ends and, unless it spans lines, where it starts."""
    ending_there = [
        node
        for node in ast.walk(cell)
        if isinstance(node, ast.expr)
        and (node.end_lineno, node.end_col_offset) == (place.end_lineno, place.end_colno)
        and (node.lineno, node.col_offset) <= (place.lineno, place.colno)
    ]
    return ending_there[-1] if ending_there else None


def code(node: ast.AST | None) -> str:
    """Return an expression as it could be typed, or a stand-in if it is long."""
    text = ast.unparse(node).replace("'", '"') if node else ""
    if isinstance(node, ast.BinOp | ast.UnaryOp | ast.Compare):  # advice puts a dot or * after it
        text = f"({text})"
    return text if 0 < len(text) <= 40 else "(...)"


def nearest(word: str, known: Iterable[object]) -> list[str]:
    """Return the same word in other letters, or a few that start with it, or the most like it.

    A word with another first letter is another word, as weight and height are.
    """
    wanted, public = letters(word), (n for n in known if isinstance(n, str) and n[:1] != "_")
    plain = {name: letters(name) for name in public if letters(name)[:1] == wanted[:1]}
    same = [name for name in plain if plain[name] == wanted]
    longer = [name for name in plain if len(wanted) > 3 and plain[name].startswith(wanted)]
    close = difflib.get_close_matches(wanted[:100], plain.values(), n=1, cutoff=0.82)
    return same or sorted(longer, key=len)[:3] or [n for n in plain if plain[n] in close][:1]


def letters(word: str) -> str:
    return "".join(filter(str.isalnum, word.lower()))


def did_you_mean(names: Iterable[str]) -> str:
    return f"Did you mean {' or '.join(names)}?"

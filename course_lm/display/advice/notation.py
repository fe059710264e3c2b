"""Advice on signs and brackets that mean something else in Python."""

import ast
import builtins
import re

from course_lm.display.advice.attributes import on_a_fit
from course_lm.display.advice.mistake import Mistake, code
from course_lm.model.fit import Fit

QUOTED = re.compile(r""""[^"]*"|'[^']*'""")
NOT_PYTHON = {
    r"[“”‘’]": "Type the quotes again: Python needs straight ones, \" or '.",
    r"[−–×÷²]": "Type the signs again: Python needs - * / and **2.",
    r"""[\w)"] *~""": 'Put the whole formula in one pair of quotes: `clm.lm("y ~ x", data)`.',
    r"[\w)\]]\$": "`$` is R. Take a number from a fit with a dot, as in `fit.rse`.",
    r"%\*%": "`%*%` is R. In Python, multiply matrices with `@`.",
    r"%in%": "`%in%` is R. In Python, write `column.isin([...])`.",
    r"%>%|\|>": "Python has no pipe. Join the steps with dots, as in `data.dropna().head()`.",
    r"&&|\|\|": "Join conditions on columns with `&` or `|`, and put each in brackets.",
    r'{ *"" *=[^=]': 'In curly brackets, write a colon: `{"x": 1}`.',
    r"\bin \d+:\w+": "`1:10` is R. In Python, write `range(1, 11)`.",
    r"^answer *= *$": "Put your result after the = sign.",
    r"^answer *= *-?[\d.]+ *(%|[^\W\d]+)$": "Give the number alone, with no unit and no % sign.",
    r"^answer *= *\[?-?[\d.]+ +-?[\d.]+": "Put commas between numbers, as in `[1.5, 2.5]`.",
    r"^answer *= *\w+,? +\w+": 'Put words between triple quotes: `answer = """Your words."""`.',
    r"^[^\W\d]+,?( +[^\W\d]+,?){3}": "Words need quotes. For a note, start the line with #.",
    r"(?<![\w.])\d+(?!e\d)[A-Za-z(]": "Write `*` for every product, as in `2 * x`.",
}


def about_notation(mistake: Mistake) -> str | None:
    if arrow := re.match(r"([\w.]+) *<-", mistake.line):
        return f"`<-` is R. In Python, write `{arrow[1]} = ...`."
    if isinstance(mistake.error, SyntaxError):
        is_explained = re.match("(un)?expected|unindent", mistake.message)  # a colon or an indent
        return None if is_explained else about_syntax(mistake)
    match mistake.node:
        case ast.BinOp(op=ast.BitXor()):
            return "Outside a formula, a power is `**`, not `^`, as in `x ** 2`."
        case ast.BinOp(op=ast.BitAnd() | ast.BitOr()) | ast.Compare() if lacks_brackets(mistake):
            return "Put each condition in its own brackets: `(x > 1) & (y < 2)`."
        case ast.Call(func=ast.Attribute(attr="loc" | "iloc") as thing):
            return f"Use square brackets: `{code(thing)}[...]`."
        case ast.Call(func=thing) if "is not callable" in mistake.message:
            return about_round_brackets(mistake.node, code(thing), mistake.message)
        case ast.Subscript(value=thing, slice=key) if "not subscriptable" in mistake.message:
            return about_square_brackets(mistake, thing, key)
    if "truth value of" in mistake.message:
        return (
            "For whole columns, use `&`, `|` and `~` in place of and, or and not, "
            "as in `(x > 1) & (x < 2)`. An `if` needs `.any()` or `.all()`."
        )
    return None


def about_syntax(mistake: Mistake) -> str | None:
    line = QUOTED.sub('""', mistake.line).partition("#")[0].strip()
    if dollar := re.search(r"(\w+)\$([\w.]+)", line):
        owner, name = dollar.groups()
        if not isinstance(fit := mistake.variables.get(owner), Fit):
            return f'`$` is R. In Python, write `{owner}["{name}"]`.'
        if ours := on_a_fit(fit, name.replace(".", "_")):
            return f"`$` is R. In Python, write `{owner}.{ours}`."
    return next((advice for sign, advice in NOT_PYTHON.items() if re.search(sign, line)), None)


def lacks_brackets(mistake: Mistake) -> bool:
    """Python reads ``x > 1 & y < 2`` as ``x > (1 & y) < 2``."""
    chains = (mistake.node, mistake.around(mistake.node))
    parts = [part for c in chains if isinstance(c, ast.Compare) for part in c.comparators]
    return any(isinstance(getattr(part, "op", None), ast.BitAnd | ast.BitOr) for part in parts)


def about_round_brackets(call: ast.Call, called: str, message: str) -> str:
    if isinstance(call.func, ast.Name) and hasattr(builtins, called):
        return (
            f"A variable of yours now has the name `{called}`. Run `del {called}`, and rename it."
        )
    if not call.args:
        return f"`{called}` is a value, not a function. Leave out the brackets."
    if re.match(r"'(\w+\.)?(float|int)", message):
        return f"Write `*` for every product: `{called} * (...)`."
    if message.startswith("'str'"):
        return f"`{called}` holds text. If you gave it that with = by mistake, restart the kernel."
    return f"To pick from it, use square brackets: `{called}[{code(call.args[0])}]`."


def about_square_brackets(mistake: Mistake, thing: ast.expr, key: ast.expr) -> str | None:
    called, value = code(thing), mistake.value_of(thing)
    if isinstance(value, Fit):
        ours = on_a_fit(value, str(getattr(key, "value", ""))) or f"coef[{code(key)}]"
        return f"Take things from a fit with a dot: `{called}.{ours}`."
    if re.search("function|method", mistake.message):
        return f"`{called}` is a function. Call it with round brackets: `{called}(...)`."
    if re.match(r"'(\w+\.)?(float|int)", mistake.message):
        return f"`{called}` is already one number. Leave out the square brackets."
    return None

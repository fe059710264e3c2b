"""Advice on a value of the wrong type, or an argument that a function does not take."""

import ast
import inspect
import re

import pandas as pd

from course_lm.display.advice.labels import table_and_arguments
from course_lm.display.advice.mistake import Mistake, code, did_you_mean, nearest
from course_lm.errors import list_some

BY_MESSAGE = {
    r"'ellipsis'": "Put your own code in place of the three dots.",
    r"'NoneType'": "This is None: it came from a call that returns nothing, or from inplace=True.",
    r"'Summary'": "A summary is for reading. Take a number from the fit, as in `fit.r_squared`.",
    r"'LinearModel' has no len": "The number of rows in a fit is `fit.nobs`.",
    r"'int' object is not iterable": "This needs several values, as in `[1, 2]` or `range(n)`.",
    r"operand.*'(method|function)'": "One of these is a function. Call it, as in `x.mean()`.",
    r"operand.*'list'|multiply sequence": "A list cannot do arithmetic. Use `np.array(values)`.",
    r"concatenate str": 'To print text and a number, put a comma between them: `print("RSE", x)`.',
    r"only integers, slices|indices must be integers": "This has no labels. Pick by position.",
    r"index.* out of (range|bounds)": "Positions count from 0, and -1 is the last.",
    r"convert the series|real number, not '?Series|arrays can be converted": (
        "This takes one number. For a whole column use numpy, as in `np.log(x)`, or pick a value."
    ),
    r"format string passed to": "This format is for one number. Pick one, or use `.round(2)`.",
    r"not be broadcast|not aligned|matmul": "The sizes do not fit. Print the `.shape` of each.",
}


def about_a_value(mistake: Mistake) -> str | None:
    if isinstance(mistake.error, KeyboardInterrupt):
        return "You stopped this cell before it had finished."
    if isinstance(mistake.node, ast.Call) and (advice := about_a_call(mistake, mistake.node)):
        return advice
    table, _ = table_and_arguments(mistake)
    is_about_text = re.search(r"(convert|concatenate|dtype|with) '?str|to numeric", mistake.message)
    if is_about_text and isinstance(table, pd.DataFrame):
        text = list_some(table.select_dtypes(exclude="number").columns)
        return f"These columns hold text: {text}. Pick the columns of numbers first."
    said = (advice for sign, advice in BY_MESSAGE.items() if re.search(sign, mistake.message))
    return next(said, None)


def about_a_call(mistake: Mistake, call: ast.Call) -> str | None:
    function = mistake.value_of(call.func)
    wrong = re.search(r"unexpected keyword argument '(\w+)'|positional argument", mistake.message)
    if not wrong or not inspect.isfunction(getattr(function, "__func__", function)):
        return None
    parameters = inspect.signature(function).parameters.values()
    if wrong[1] and (close := nearest(wrong[1], (each.name for each in parameters))):
        return did_you_mean(f"`{name}=`" for name in close)
    names = [f"{p.name}=" if p.kind == p.KEYWORD_ONLY else p.name for p in parameters]
    return f"`{code(call.func)}` takes: {list_some(names, 8) or 'nothing'}."

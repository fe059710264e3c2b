"""The packages that students read say what each of their definitions is for."""

import ast
from pathlib import Path

import pytest

import course_lm

PACKAGE = Path(course_lm.__file__).parent
FOLDERS = ("formula", "solver", "model", "diagnostics")


def undocumented(source):
    """Special methods, such as ``__init__``, are explained by their class."""
    return [
        getattr(node, "name", "the module")
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
        and not getattr(node, "name", "").endswith("__")
        and not ast.get_docstring(node)
    ]


def test_a_missing_docstring_is_found_at_any_depth():
    source = "class A:\n def __init__(s): ...\n def _b(s):\n  'Said.'\n  def c(): ..."
    assert undocumented(source) == ["the module", "A", "c"]


@pytest.mark.parametrize("folder", FOLDERS)
def test_every_module_class_and_function_has_a_docstring(folder):
    found = {p.name: undocumented(p.read_text("utf-8")) for p in (PACKAGE / folder).glob("*.py")}
    assert found
    assert {name: missing for name, missing in found.items() if missing} == {}

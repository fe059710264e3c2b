"""A notebook on a student's screen, with IPython in this process as its kernel, for speed.

``tests/browser/test_jupyterlab.py`` shows that JupyterLab behaves as this does.
"""

import atexit
import copy
import json
import os
import re
import sys
import zipfile
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from matplotlib import pyplot
from traitlets.config import Config

from course_lm.cli import main
from course_lm.teaching.notebook.saved import read_saved

FROZEN = Path(__file__).parents[1] / "coursework"
ANSWER_LINES = re.compile(r"(?ms)^[Aa]nswer\b.*?(?=\n[\w.]+\((?:\"[\w-]+\", )?answer\))")


class Publisher(DisplayPublisher):
    def publish(self, data, metadata=None, *, transient=None, update=False, **_):
        screen, name = self.shell.screen, (transient or {}).get("display_id")
        for earlier in screen.displays.get(name, []):
            earlier["data"] = data
        if not update:
            screen.outputs.append({"output_type": "display_data", "data": data, "metadata": {}})
        if name and not update:
            screen.displays.setdefault(name, []).append(screen.outputs[-1])


class Kernel(InteractiveShell):
    def _showtraceback(self, etype, evalue, stb):
        lines = [re.sub(r"\x1b\[[\d;]*m", "", line) for line in stb]
        self.screen.outputs.append({"output_type": "error", "traceback": lines})


class Screen:
    def __init__(self, source, path="work.ipynb"):
        self.notebook = json.loads(Path(source).read_bytes()) if source else {"cells": []}
        self.cells = self.notebook["cells"]
        for cell in self.cells:
            cell["source"] = "".join(cell["source"])
        self.path, self.saves = Path(path).absolute(), 0
        self.save()
        self.restart()

    def restart(self):
        Kernel.clear_instance()
        config = Config({"HistoryManager": {"enabled": False}})
        self.shell = Kernel.instance(config=config, display_pub_class=Publisher)
        atexit.unregister(self.shell.atexit_operations)  # slow, and there are hundreds of shells
        self.shell.screen, self.displays = self, {}
        self.shell.user_ns["__session__"] = str(self.path)

    def cell(self, name):
        return next(cell for cell in self.cells if cell["id"] == name)

    def write(self, name, code):
        """Put code in place of a question's answer, or of the whole of any other cell."""
        parts = ANSWER_LINES.split(self.cell(name)["source"])
        self.cell(name)["source"] = code.join(parts) if len(parts) > 1 else code

    def add(self, source, after=None, kind="code"):
        cell = {"id": f"new-{os.urandom(4).hex()}", "cell_type": kind, "metadata": {}}
        place = self.cells.index(self.cell(after)) + 1 if after else len(self.cells)
        self.cells.insert(place, cell | {"source": source})
        return cell["id"]

    def duplicate(self, name):
        twin = self.add("", after=name)
        self.cell(twin).update(copy.deepcopy(self.cell(name)), id=twin)
        return twin

    def run(self, name, code=None):
        """Run a cell, and return the text that it then shows."""
        if code is not None:
            self.write(name, code)
        Kernel.clear_instance()
        Kernel._instance = InteractiveShell._instance = self.shell
        self.outputs = self.cell(name)["outputs"] = []
        self.shell.parent_header = {"metadata": {"cellId": name}}
        self.has_failed = not self.shell.run_cell(self.cell(name)["source"], True).success
        return self.shown(name)

    def run_all(self):
        code = [cell for cell in self.cells if cell["cell_type"] == "code"]
        for cell in code:
            cell["outputs"] = []
        for cell in code:
            self.run(cell["id"])
            if self.has_failed and "raises-exception" not in cell["metadata"].get("tags", []):
                break

    def shown(self, name):
        texts = []
        for output in self.cell(name).get("outputs", []):
            data = output.get("data", {})
            page = BeautifulSoup("".join(data.get("text/html", "")), "html.parser")
            for hidden in page.select('[style="display:none"]'):
                hidden.decompose()
            plain = "".join(data.get("text/plain", "")) or "\n".join(output.get("traceback", []))
            texts.append(page.get_text() or plain)
        return "\n".join(texts).strip()

    def save(self):
        """Write the file, and return what the grader reads in it."""
        self.path.write_text(json.dumps(self.notebook))
        self.saves += 1
        os.utime(self.path, (-self.saves % 1000, -self.saves % 1000))  # on a clock that runs back
        return read_saved(json.loads(self.path.read_bytes()))


@pytest.fixture
def open_notebook(monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    monkeypatch.setenv("IPYTHONDIR", str(Path("ipython").absolute()))
    pyplot.switch_backend("agg")  # before there is a shell, which has no event loop to give it
    yield Screen
    Kernel.clear_instance()


@pytest.fixture(scope="session")
def handed_out(tmp_path_factory):
    """The example homework, for Ann (007) and Bo (008), and those of releases 0.1 and 0.2."""
    folder = tmp_path_factory.mktemp("handed-out")
    (folder / "roster.csv").write_text("student_id,name\n007,Ann Test\n008,Bo Mock\n")
    main(["new-assignment", f"{folder}/a.toml"])
    assign = ["assign", f"{folder}/a.toml", "--roster", f"{folder}/roster.csv", "--one-notebook"]
    assert main([*assign, "--out", f"{folder}/hw"]) == 0
    for release in ("format_1", "format_2"):
        zipfile.ZipFile(FROZEN / release / "whole-homework.zip").extractall(folder / release)
    return folder


@pytest.fixture
def ann(open_notebook, handed_out):
    screen = open_notebook(handed_out / "hw/students/007.ipynb")
    screen.run("set-up")
    return screen


@pytest.fixture
def shared(open_notebook, handed_out):
    screen = open_notebook(handed_out / "hw/class.ipynb")
    screen.run("your-id", 'student_id = "007"')
    screen.run("set-up")
    return screen

"""The work around a model: importing, reading files, assigning and grading."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from fitting import study
from harness import race

import course_lm as clm
from course_lm.teaching.records import RECORD_TYPE


def python(*arguments, folder=None):
    subprocess.run([sys.executable, *arguments], cwd=folder, check=True, stdout=subprocess.DEVNULL)


def importing():
    python("-m", "compileall", "-q", *clm.__path__)  # as any installer does
    libraries = "import numpy, pandas, scipy.linalg, scipy.special"
    peers = {"its libraries": lambda: python("-c", libraries)}
    race("`import course_lm`", lambda: python("-c", "import course_lm"), peers)


def reading():
    rng = np.random.default_rng(0)
    numbers = study(1_200_000, 10)[0].round(4)
    mixed = study(1_500_000, 4)[0].round(4)
    mixed["id"] = np.arange(len(mixed))
    mixed["site"] = rng.choice(["North", "South", "Liège", "West"], len(mixed))
    mixed["day"] = rng.choice(pd.date_range("2020-01-01", periods=999).astype(str), len(mixed))
    tables = [
        ("numbers", numbers[:120_000]),
        ("numbers", numbers),
        ("numbers and a group", numbers.assign(g=rng.choice(["low", "high"], len(numbers)))),
        ("numbers, accented text and dates", mixed),
        ("the same, with a text id on each row", mixed.assign(id="p" + mixed["id"].astype(str))),
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "data.csv")
        for kind, table in tables:
            table.to_csv(path, index=False)
            peers = {"`read_csv`": lambda: pd.read_csv(path)["y"].sum()}
            if "day" in table:
                peers["with dates"] = lambda: pd.read_csv(path, parse_dates=["day"])["y"].sum()
            work = f"`read_data`, {path.stat().st_size / 1e6:.0f} MB: {kind}"
            race(work, lambda: clm.read_data(path)["y"].sum(), peers)


def coursework():
    for students, ready in [
        (100, "example"),
        (1_000, "example"),
        (1_000, "week-3"),
        (1_000, "term-5"),
    ]:
        with tempfile.TemporaryDirectory() as folder:
            race_coursework(Path(folder), students, ready)


def race_coursework(folder, students, ready):
    def command(words):
        python("-m", "course_lm", *words.split(), folder=folder)

    def assign():
        shutil.rmtree(folder / "hw", ignore_errors=True)
        command("assign a.toml --roster roster.csv --out hw")

    pd.DataFrame({"student_id": range(students)}).to_csv(folder / "roster.csv", index=False)
    command(f"new-assignment a.toml --ready {ready}")
    race(f"`course-lm assign`, `{ready}`, {students:,} students", assign, memory=False)
    for student, entry in json.loads((folder / "hw/key.json").read_text())["students"].items():
        path = folder / f"hw/students/{student}.ipynb"
        notebook, outputs = json.loads(path.read_text()), [{"data": {"image/png": "A" * 200_000}}]
        for question, rows in entry["checks"].items():
            answer = rows[0]["value"] if rows else "Some words."
            record = {"variant": entry["variant"], "question": question, "answer": answer}
            record["time"] = "2027-01-01T10:00:00+00:00"
            outputs.append({"data": {RECORD_TYPE: {"records": [record]}}})
        notebook["cells"][-1]["outputs"] = outputs
        path.write_text(json.dumps(notebook))
    work = "`course-lm grade`, the same, 200 kB each"
    race(work, lambda: command("grade hw hw/students --out grades"), memory=False)
    assert pd.read_csv(folder / "grades/gradebook.csv")["total"].min() >= 6

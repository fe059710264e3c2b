"""Time contenders on one job, check that their answers agree, and print a row of the table."""

import gc
import shutil
import subprocess
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

SECONDS_EACH = 1.0
HEADER = "| Work | course_lm | Peers, and their time over ours | Peak memory |\n|---|---|---|---|"


def measure(call: Callable[[], object]) -> tuple[float, object]:
    """Return the median time and the answer. A quick call is warmed up first."""
    gc.collect()
    time.sleep(0.2)  # lets the last contender's BLAS threads stop spinning
    times = []
    while len(times) < 4 and sum(times) < 5 * SECONDS_EACH or sum(times) < SECONDS_EACH:
        start = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - start)
    return float(np.median(times[1:] or times)), answer


def peak_bytes(call: Callable[[], object]) -> int:
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def measure_r(data: pd.DataFrame, code: str, setup: str) -> tuple[float, object]:
    """Time R code on the data frame ``d``. Loading it, and ``setup``, are not counted."""
    with tempfile.TemporaryDirectory() as folder:
        for name, column in data.items():
            if column.dtype.kind in "fi":
                column.to_numpy(float).tofile(Path(folder, f"{name}.f8"))
            else:
                Path(folder, f"{name}.txt").write_text("\n".join(column), "utf-8")
        script = Path(__file__).with_name("time_r.R")
        command = ["Rscript", script, folder, ",".join(data.columns), setup, code]
        lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    return float(lines[0]), np.array(lines[1:], dtype=float)


def three_digits(number: float) -> str:
    return f"{float(f'{number:.3g}'):g}"


def spell(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{three_digits(seconds * 1000)} ms"


def race(work, ours, peers=None, *, r=None, rtol=1e-6, design_bytes=None, memory=True):
    """Every contender returns the same few numbers, or None if it has none to compare.

    ``r`` is (data, code, setup), and is left out where R is not installed.
    """
    seconds, expected = measure(ours)
    results = {name: measure(call) for name, call in (peers or {}).items()}
    if r and shutil.which("Rscript"):
        results["R"] = measure_r(*r)
    for name, (_, answer) in results.items():
        if answer is not None:
            np.testing.assert_allclose(np.ravel(answer), np.ravel(expected), rtol, err_msg=name)
    ranked = sorted((taken, name) for name, (taken, _) in results.items())
    others = ", ".join(
        f"{name} {spell(taken)} (**{three_digits(taken / seconds)}×**)" for taken, name in ranked
    )
    peak = peak_bytes(ours) if memory else 0
    used = f"{peak / 1e6:.0f} MB" if peak > 1e6 else ""
    used += f", {peak / design_bytes:.2f}× the design" if design_bytes and used else ""
    print(f"| {work} | {spell(seconds)} | {others} | {used} |", flush=True)

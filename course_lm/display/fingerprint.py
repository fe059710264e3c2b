"""Describe a figure by the numbers that it plots.

nbval skips images but compares a figure's text form. With this as the text, a change to any plotted
number or label fails the check, while fonts and anti-aliasing, which vary by machine, do not.
"""

import hashlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

STEPS = 31_415.9265
"""Numbers are compared to 1 part in this many. It is not round, so round data never ties."""


def describe_figure(figure: "Figure") -> str:
    digest = hashlib.sha256()
    for ax in figure.axes:
        words = [ax.get_title(), ax.get_xlabel(), ax.get_ylabel(), ax.get_xscale(), ax.get_yscale()]
        words += [text.get_text() for text in ax.texts] + ax.get_legend_handles_labels()[1]
        digest.update(repr(words).encode())
        for numbers in plotted_numbers(ax):
            digest.update(coarsen(numbers))
    return f"<Figure: {len(figure.axes)} axes, fingerprint {digest.hexdigest()[:12]}>"


def plotted_numbers(ax: "Axes") -> Iterator[Any]:
    from matplotlib.collections import PathCollection

    yield from (line.get_xydata() for line in ax.lines)
    yield from (image.get_array() for image in ax.images)
    for patch in ax.patches:
        yield patch.get_patch_transform().transform(patch.get_path().vertices)
    for collection in ax.collections:
        yield collection.get_offsets()
        if collection.get_array() is not None:
            yield collection.get_array()
        if not isinstance(collection, PathCollection):  # whose paths are only the markers
            yield from (path.vertices for path in collection.get_paths())


def coarsen(numbers: Any) -> bytes:
    """Round each column to a fraction of its size, so that the last digits do not count."""
    values: np.ndarray = np.nan_to_num(
        np.ma.filled(np.ma.asarray(numbers, dtype=float), np.nan), posinf=0, neginf=0
    )
    size = np.maximum(
        np.abs(values).max(axis=0, initial=0), 1e-9 * np.abs(values).max(initial=1e-290)
    )
    exponent = np.ceil(np.log2(size * 1.0101))
    steps = np.round(values / 2**exponent * STEPS)
    return np.append(steps, exponent).astype("<i8").tobytes()

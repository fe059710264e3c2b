"""Small SVG plots, light enough for a figure to carry dozens of them, or for every student's own.

They are text, with positions rounded to a tenth of a pixel, so nbval can compare them.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from course_lm.display.marks import COLORS, GROUP_COLORS

WIDTH, HEIGHT = 480, 330
LEFT, RIGHT, TOP, BOTTOM = 66, 464, 32, 284
Limits = tuple[float, float]
Role = str | int
"""A key of COLORS, or a group's number from 0."""
SYMBOLS = "●■▲◆"


class Sketch:
    """A pair of axes to draw on. A ``role`` sets a colour, and a ``label`` joins the legend.

    The limits of x can also be names, for the places 0, 1, 2 and so on.
    """

    def __init__(
        self,
        x_label: str,
        x_limits: Limits | Sequence[str],
        y_label: str,
        y_limits: Limits,
        title: str = "",
        has_axes: bool = True,
    ) -> None:
        self.x_names = [str(name) for name in x_limits] if isinstance(x_limits[0], str) else []
        ends = (
            (-0.5, len(x_limits) - 0.5)
            if self.x_names
            else (float(x_limits[0]), float(x_limits[1]))
        )
        self.x_label, self.x_limits = x_label, ends
        self.y_label, self.y_limits = y_label, y_limits
        self.title, self.has_axes = title, has_axes
        self.marks: list[str] = []
        self.legend: list[str] = []
        self.is_clipped = False
        """Whether something was drawn outside the limits."""

    @classmethod
    def around(
        cls, x_label: str, x: ArrayLike, y_label: str, y: ArrayLike, title: str = ""
    ) -> "Sketch":
        """Make axes that hold these values, with a margin."""
        return cls(x_label, with_margin(x), y_label, with_margin(y), title)

    @property
    def description(self) -> str:
        """Words for a reader who cannot see it."""
        return f"{self.title}{self.title and ': '}a plot of {self.y_label} against {self.x_label}."

    def places(self, x: ArrayLike, y: ArrayLike) -> list[str]:
        """Turn values into pixels."""
        across = to_pixels(x, self.x_limits, LEFT, RIGHT)
        down = to_pixels(y, self.y_limits, BOTTOM, TOP)
        if len(across) and (
            across.min() < LEFT - 1
            or across.max() > RIGHT + 1
            or down.min() < TOP - 1
            or down.max() > BOTTOM + 1
        ):
            self.is_clipped = True
        return [f"{a:.1f} {b:.1f}" for a, b in zip(across.tolist(), down.tolist(), strict=True)]

    def draw(self, path: str, role: Role, style: str, symbol: str, label: str) -> None:
        """Add one SVG path, and its entry in the legend."""
        self.marks.append(f"<path d='{path}' stroke='{colour(role)}' {style}/>")
        if label:
            self.legend.append(
                f"<tspan dx='12' fill='{colour(role)}'>{symbol}</tspan> {escape(label)}"
            )

    def points(
        self, x: ArrayLike, y: ArrayLike, role: Role, label: str = "", size: int = 7
    ) -> None:
        """Draw dots. Groups 1, 2 and 3 get squares, triangles and diamonds."""
        shape, half, side = role % 4 if isinstance(role, int) else 0, size / 2, size - 1
        outline = [
            "h0",
            f"m-{side / 2} -{side / 2}h{side}v{side}h-{side}z",
            f"m0 -{half}l{half} {size}h-{size}z",
            f"m0 -{half}l{half} {half}l-{half} {half}l-{half} -{half}z",
        ][shape]
        style = (
            f"fill='{colour(role)}'" if shape else f"stroke-width='{size}' stroke-linecap='round'"
        )
        path = "".join(f"M{place}{outline}" for place in self.places(x, y))
        self.draw(path, role, style, SYMBOLS[shape], label)

    def line(
        self, x: ArrayLike, y: ArrayLike, role: Role, label: str = "", dashed: bool = False
    ) -> None:
        """Join values in their order."""
        style = "stroke-width='2'" + (" stroke-dasharray='6 4'" if dashed else "")
        self.draw("M" + "L".join(self.places(x, y)), role, style, "- -" if dashed else "—", label)

    def segments(
        self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, role: Role, width: int = 2
    ) -> None:
        """Draw separate straight pieces. Wide ones make bars."""
        ends = zip(self.places(x0, y0), self.places(x1, y1), strict=True)
        self.draw("".join(f"M{a}L{b}" for a, b in ends), role, f"stroke-width='{width}'", "", "")

    def band(
        self,
        x: ArrayLike,
        lower: ArrayLike,
        upper: ArrayLike,
        role: Role,
        label: str,
        opacity: float,
    ) -> None:
        """Shade between two curves."""
        x = np.asarray(x)
        self.shape(np.r_[x, x[::-1]], np.r_[lower, np.asarray(upper)[::-1]], role, label, opacity)

    def shape(
        self, x: ArrayLike, y: ArrayLike, role: Role, label: str = "", opacity: float = 0.2
    ) -> None:
        """Shade the inside of an outline."""
        style = f"stroke-width='0' fill='{colour(role)}' fill-opacity='{opacity}'"
        symbol = f"<tspan fill-opacity='{2 * opacity}'>■</tspan>"
        self.draw(f"M{'L'.join(self.places(x, y))}Z", role, style, symbol, label)

    def text(self, x: float, y: float, words: str, role: Role = "data") -> None:
        """Write words just above a place."""
        across, down = self.places([x], [y])[0].split()
        style = f"fill='{colour(role)}' stroke='white' stroke-width='3' paint-order='stroke'"
        self.marks.append(f"<text x='{across}' y='{down}' dy='-7' {style}>{escape(words)}</text>")

    def axes(self) -> str:
        """Return the SVG for the two axes, their ticks and their labels."""
        parts, path = [], f"M{LEFT} {TOP}V{BOTTOM}H{RIGHT}"
        for place, name in enumerate(self.x_names) if self.x_names else ticks(self.x_limits):
            x = to_pixels(place, self.x_limits, LEFT, RIGHT)
            parts.append(f"<text x='{x:.0f}' y='302'>{escape(name)}</text>")
            path += f"M{x:.1f} {BOTTOM}v4"
        for place, name in ticks(self.y_limits):
            y = to_pixels(place, self.y_limits, BOTTOM, TOP)
            parts.append(f"<text x='{LEFT - 6}' y='{y + 5:.0f}' text-anchor='end'>{name}</text>")
            path += f"M{LEFT} {y:.1f}h-4"
        return (
            f"<path d='{path}' fill='none' stroke='black'/>{''.join(parts)}"
            f"<text x='265' y='323'>{escape(self.x_label)}</text>"
            f"<text transform='translate(14 158)rotate(-90)'>{escape(self.y_label)}</text>"
        )

    def svg(self) -> str:
        """Return the whole picture."""
        title = self.title and f"<tspan font-weight='bold'>{escape(self.title)}</tspan>"
        return (
            f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {WIDTH} {HEIGHT}' "
            "font-family='sans-serif' font-size='14' text-anchor='middle'>"
            f"<rect width='{WIDTH}' height='{HEIGHT}' fill='white'/>"
            f"<g fill='none'>{''.join(self.marks)}</g>{self.axes() if self.has_axes else ''}"
            f"<text x='{WIDTH / 2 + 10:.0f}' y='18'>{title}{''.join(self.legend)}</text></svg>"
        )


def colour(role: Role) -> str:
    """Return the colour that a role or a group has throughout the book."""
    return GROUP_COLORS[role] if isinstance(role, int) else COLORS[role]


def with_margin(values: ArrayLike) -> Limits:
    """Return limits a little beyond the values."""
    low, high = float(np.min(np.asarray(values))), float(np.max(np.asarray(values)))
    margin = 0.06 * (high - low) or 1
    return low - margin, high + margin


def to_pixels(values: ArrayLike, limits: Limits, start: int, end: int) -> np.ndarray:
    """Place values along an axis."""
    share = (np.asarray(values, dtype=float) - limits[0]) / (limits[1] - limits[0])
    return start + share * (end - start) + 0.00123  # off any tie, so that rounding is repeatable


@lru_cache(maxsize=64)
def ticks(limits: Limits) -> list[tuple[float, str]]:
    """Return round places within the limits, each with its text."""
    from matplotlib.ticker import MaxNLocator

    values = np.array(MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(*limits))
    values = values.round(1 - math.floor(math.log10(values[1] - values[0]))) + 0.0
    return [(v, f"{v:g}".replace("-", "−")) for v in values.tolist() if limits[0] <= v <= limits[1]]

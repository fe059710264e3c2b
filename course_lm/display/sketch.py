"""Small SVG plots, light enough for a figure to carry dozens of them as its frames.

They are text, with positions rounded to a tenth of a pixel, so nbval can compare them.
"""

from html import escape

import numpy as np
from numpy.typing import ArrayLike

from course_lm.display.marks import COLORS

WIDTH, HEIGHT = 480, 330
LEFT, RIGHT, TOP, BOTTOM = 62, 464, 32, 284
Limits = tuple[float, float]


class Sketch:
    """A pair of axes to draw on. A ``role`` is a key of COLORS; a ``label`` joins the legend."""

    def __init__(self, x_label: str, x_limits: Limits, y_label: str, y_limits: Limits) -> None:
        self.x_label, self.x_limits = x_label, x_limits
        self.y_label, self.y_limits = y_label, y_limits
        self.marks: list[str] = []
        self.legend: list[str] = []

    def places(self, x: ArrayLike, y: ArrayLike) -> list[str]:
        across = to_pixels(x, self.x_limits, LEFT, RIGHT)
        down = to_pixels(y, self.y_limits, BOTTOM, TOP)
        return [f"{a:.1f} {b:.1f}" for a, b in zip(across, down, strict=True)]

    def draw(self, path: str, role: str, style: str, symbol: str, label: str) -> None:
        self.marks.append(f"<path d='{path}' stroke='{COLORS[role]}' {style}/>")
        if label:
            self.legend.append(
                f"<tspan dx='12' fill='{COLORS[role]}'>{symbol}</tspan> {escape(label)}"
            )

    def points(self, x: ArrayLike, y: ArrayLike, role: str, label: str = "", size: int = 7) -> None:
        path = "".join(f"M{place}h0" for place in self.places(x, y))
        self.draw(path, role, f"stroke-width='{size}' stroke-linecap='round'", "●", label)

    def line(
        self, x: ArrayLike, y: ArrayLike, role: str, label: str = "", dashed: bool = False
    ) -> None:
        style = "stroke-width='2'" + (" stroke-dasharray='6 4'" if dashed else "")
        self.draw("M" + "L".join(self.places(x, y)), role, style, "- -" if dashed else "—", label)

    def segments(
        self, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, role: str, width: int = 2
    ) -> None:
        ends = zip(self.places(x0, y0), self.places(x1, y1), strict=True)
        self.draw("".join(f"M{a}L{b}" for a, b in ends), role, f"stroke-width='{width}'", "", "")

    def band(
        self,
        x: ArrayLike,
        lower: ArrayLike,
        upper: ArrayLike,
        role: str,
        label: str,
        opacity: float,
    ) -> None:
        outline = "L".join(self.places(x, lower) + self.places(x, upper)[::-1])
        style = f"stroke-width='0' fill='{COLORS[role]}' fill-opacity='{opacity}'"
        self.draw(
            f"M{outline}Z", role, style, f"<tspan fill-opacity='{2 * opacity}'>■</tspan>", label
        )

    def svg(self) -> str:
        text = [
            f"<text x='{to_pixels(tick, self.x_limits, LEFT, RIGHT):.0f}' y='302'>{tick:g}</text>"
            for tick in ticks(self.x_limits)
        ] + [
            f"<text x='56' y='{to_pixels(tick, self.y_limits, BOTTOM, TOP) + 5:.0f}' "
            f"text-anchor='end'>{tick:g}</text>"
            for tick in ticks(self.y_limits)
        ]
        return (
            f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {WIDTH} {HEIGHT}' "
            "font-family='sans-serif' font-size='14' text-anchor='middle'>"
            f"<rect width='{WIDTH}' height='{HEIGHT}' fill='white'/>"
            f"<clipPath id='c'><path d='M{LEFT - 5} {TOP}H{WIDTH}V{BOTTOM}H{LEFT - 5}'/></clipPath>"
            f"<g fill='none' clip-path='url(#c)'>{''.join(self.marks)}</g>"
            f"<path d='M{LEFT} {TOP}V{BOTTOM}H{RIGHT}' fill='none' stroke='black'/>{''.join(text)}"
            f"<text x='263' y='323'>{escape(self.x_label)}</text>"
            f"<text transform='translate(16 158)rotate(-90)'>{escape(self.y_label)}</text>"
            f"<text x='263' y='18'>{''.join(self.legend)}</text></svg>"
        )


def to_pixels(values: ArrayLike, limits: Limits, start: int, end: int) -> np.ndarray:
    share = (np.asarray(values) - limits[0]) / (limits[1] - limits[0])
    return start + share * (end - start) + 0.00123  # off any tie, so that rounding is repeatable


def ticks(limits: Limits) -> list[float]:
    """Return round values within the limits."""
    from matplotlib.ticker import MaxNLocator

    values = np.array(MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(*limits)).round(9) + 0.0
    return [value for value in values.tolist() if limits[0] <= value <= limits[1]]

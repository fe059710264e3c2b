"""A figure with sliders. Every frame is drawn here; the browser only picks one to show."""

import itertools
import json
from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from course_lm.display import sketch as page
from course_lm.display.sketch import Sketch, to_pixels
from course_lm.errors import CourseError, warn

Frame = tuple[Sketch, str]
"""A picture, and a sentence with its numbers."""
MOST_FRAMES = 2_000


@dataclass(frozen=True, eq=False)
class Slider:
    """A setting and its values. With ``turns``, dragging across the picture moves it too."""

    label: str
    values: Sequence[Any]
    start: Any
    pattern: str = "g"
    turns: bool = False

    def spelled(self, value: Any) -> str:
        """Write one of the values."""
        return value if isinstance(value, str) else format(value, self.pattern)

    def html(self) -> str:
        """Return the slider, with its label."""
        texts = [escape(self.spelled(value).replace("|", "/")) for value in self.values]
        position = list(self.values).index(self.start)
        return (
            f'<label style="display:block;margin:.3em 0">{escape(self.label)}: '
            f'<b>{texts[position]}</b><input type="range" min="0" max="{len(texts) - 1}" '
            f'value="{position}" aria-valuetext="{texts[position]}" data-texts="{"|".join(texts)}" '
            f"{'data-turns ' * self.turns}"
            'data-lm-suppress-shortcuts="true" '  # JupyterLab leaves the arrow keys to the slider
            'autocomplete="off" style="display:block;width:100%;height:1.6em;margin:0"></label>'
        )


@dataclass(frozen=True)
class Handle:
    """A place in the picture to drag. Each of x and y is fixed, or is a slider's value."""

    x: float | Slider
    y: float | Slider


class Explorer:
    """Calls ``frame`` with each combination of the sliders' values."""

    def __init__(
        self, frame: Callable[..., Frame], *sliders: Slider, handles: Sequence[Handle] = ()
    ) -> None:
        settings = list(itertools.product(*(slider.values for slider in sliders)))
        start = tuple(slider.start for slider in sliders)
        if start not in settings or len(settings) > MOST_FRAMES:
            raise CourseError(
                f"Each slider must start at one of its values. The limit is {MOST_FRAMES:,} frames."
            )
        self.sliders, self.handles, self.frames, clipped = sliders, handles, [], []
        for setting in settings:
            self.sketch, text = frame(*setting)
            self.draw_handles(dict(zip(sliders, setting, strict=True)))
            self.frames.append((self.sketch.svg(), text))
            clipped += [setting] * self.sketch.is_clipped
        self.still = self.frames[settings.index(start)]
        if clipped:
            warn(f"{len(clipped)} frames draw outside their limits, first at {clipped[0]}.")

    def draw_handles(self, setting: dict[Slider, Any]) -> None:
        """Ring each place that can be dragged."""
        for handle in self.handles:
            x, y = ([setting[v] if isinstance(v, Slider) else v] for v in (handle.x, handle.y))
            ring = f"M{self.sketch.places(x, y)[0]}m-10 0a10 10 0 0 0 20 0a10 10 0 0 0 -20 0"
            self.sketch.draw(ring, "highlight", "stroke-width='2.5'", "", "")

    def grips(self) -> list[list[dict[str, Any]]]:
        """Tell the browser, for each handle and axis, the slider and where its values are drawn."""

        def along(
            value: float | Slider, limits: page.Limits, ends: tuple[int, int], size: int
        ) -> dict[str, Any]:
            is_free = isinstance(value, Slider)
            places = to_pixels(
                value.values if isinstance(value, Slider) else [value], limits, *ends
            )
            slider = self.sliders.index(value) if is_free else None
            return {"slider": slider, "places": (places / size).round(4).tolist()}

        return [
            [
                along(handle.x, self.sketch.x_limits, (page.LEFT, page.RIGHT), page.WIDTH),
                along(handle.y, self.sketch.y_limits, (page.BOTTOM, page.TOP), page.HEIGHT),
            ]
            for handle in self.handles
        ]

    def __repr__(self) -> str:
        settings = " ".join(f"{s.label}: {s.spelled(s.start)}." for s in self.sliders)
        return f"Interactive figure. {settings} {self.still[1]}"

    def _repr_html_(self) -> str:
        svg, caption = self.still
        frames = json.dumps(self.frames).replace("</", r"<\/")
        script = Path(__file__).with_name("interactive.js").read_text("utf-8")
        dragging = ""
        if self.handles or any(slider.turns for slider in self.sliders):
            dragging = (
                f' data-grips="{escape(json.dumps(self.grips()))}" '
                'onpointerdown="dragCourseFigure(this, event)" draggable="false"'
            )
        touch = f";cursor:grab;touch-action:{'none' if self.handles else 'pan-y'}" * bool(dragging)
        return (
            '<div class="course-explorer" style="max-width:560px" oninput="showCourseFrame(this)">'
            f'<img src="data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}" '
            f'alt="{escape(caption)}" style="width:100%;border-radius:4px{touch}"{dragging}>'
            f'<p aria-live="polite">{escape(caption)}</p>'
            f"{''.join(slider.html() for slider in self.sliders)}"
            f'<script type="application/json">{frames}</script><script>{script}</script></div>'
        )

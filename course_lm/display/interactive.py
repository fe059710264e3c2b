"""A figure with sliders. Every frame is drawn here; the browser only picks one to show."""

import itertools
import json
from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import Any

from course_lm.display.sketch import Sketch

Frame = tuple[Sketch, str]
"""A picture, and a sentence with its numbers."""


@dataclass(frozen=True)
class Slider:
    label: str
    values: Sequence[Any]
    start: float
    pattern: str = "g"

    def html(self) -> str:
        texts = [format(value, self.pattern) for value in self.values]
        position = self.values.index(self.start)
        return (
            f'<label style="display:block;margin:.3em 0">{escape(self.label)}: '
            f'<b>{texts[position]}</b><input type="range" min="0" max="{len(texts) - 1}" '
            f'value="{position}" aria-valuetext="{texts[position]}" data-texts="{"|".join(texts)}" '
            'data-lm-suppress-shortcuts="true" '  # JupyterLab leaves the arrow keys to the slider
            'autocomplete="off" style="display:block;width:100%;height:1.6em;margin:0"></label>'
        )


class Explorer:
    """Calls ``frame`` with each combination of the sliders' values."""

    def __init__(self, frame: Callable[..., Frame], *sliders: Slider) -> None:
        self.sliders = sliders
        settings = list(itertools.product(*(slider.values for slider in sliders)))
        self.frames = [(sketch.svg(), text) for sketch, text in itertools.starmap(frame, settings)]
        self.still = self.frames[settings.index(tuple(slider.start for slider in sliders))]

    def __repr__(self) -> str:
        settings = " ".join(f"{s.label}: {s.start:{s.pattern}}." for s in self.sliders)
        return f"Interactive figure. {settings} {self.still[1]}"

    def _repr_html_(self) -> str:
        svg, caption = self.still
        frames = json.dumps(self.frames).replace("</", r"<\/")
        script = Path(__file__).with_name("interactive.js").read_text("utf-8")
        return (
            '<div class="course-explorer" style="max-width:560px" oninput="showCourseFrame(this)">'
            f'<img src="data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}" '
            f'alt="{escape(caption)}" style="width:100%;border-radius:4px">'
            f'<p aria-live="polite">{escape(caption)}</p>'
            f"{''.join(slider.html() for slider in self.sliders)}"
            f'<script type="application/json">{frames}</script><script>{script}</script></div>'
        )

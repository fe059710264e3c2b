"""What a homework's cells show: a heading in a colour and with a sign, and lines of plain text."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from html import escape

from course_lm.teaching.notebook.records import Record, seal


class Tone(Enum):
    """A sign, and a colour that is laid thinly over a light page or a dark one."""

    GOOD = "✓ ", "0,158,115"
    DOUBT = "⚠ ", "230,159,0"
    BAD = "✗ ", "220,50,47"
    PLAIN = "", "128,128,128"


@dataclass(frozen=True)
class Notice:
    tone: Tone
    heading: str
    text: str = ""
    records: Sequence[Record] = ()
    """The answers that this shows, and that are graded because it does."""
    for_the_grader: str = ""

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        sign, colour = self.tone.value
        box = f"border-left:5px solid rgb({colour});background:rgba({colour},.14);padding:.5em 1em"
        # In a pre element, a notebook shows dollar signs as they were typed.
        lines = "font:inherit;white-space:pre-wrap;word-break:normal;margin:0;background:none"
        unseen = f"{self.for_the_grader}[for the grader: {seal(self.records)}]"
        return {
            "text/plain": f"{sign}{self.heading}\n{self.text}\n\n{unseen}",
            "text/html": f'<div style="{box}"><pre style="{lines}"><b>{sign}{escape(self.heading)}'
            f'</b>\n{escape(self.text)}</pre></div><span style="display:none">{unseen}</span>',
        }

    def show(self, display_id: str | None = None, update: bool = False) -> None:
        from IPython.display import display

        display(self, display_id=display_id, update=update)

    def __repr__(self) -> str:
        return f"{self.tone.value[0]}{self.heading}\n{self.text}".strip()

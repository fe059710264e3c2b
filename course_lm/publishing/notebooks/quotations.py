"""Check that every number in a notebook's prose comes from one of its cells.

A number must be the rounding of one that the code cell above it shows. It may also be an input,
typed in the code just above or below. Cell metadata widens this: ``quotes`` lists the ids of other
cells that the text draws on, and ``given`` lists facts that no cell computes, such as a year.
"""

import re
from collections.abc import Container, Iterator
from decimal import Decimal
from typing import Any

from nbformat import NotebookNode

NUMBER = re.compile(r"(?<![\w.])(-?)((?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?)(%?)")
NOT_A_RESULT = re.compile(
    r"""```.*?``` | `[^`]*` | \]\([^)]*\)             # code, and the targets of links
      | ^\s*\d+\.\s                                   # the numbering of a list
      | (?:[Cc]hapter|[Ee]xercise)s?\s\d+(?:\.\d+)?(?:(?:,\s|\sand\s|\sto\s)\d+(?:\.\d+)?)*
      | [_^](?:\{[^{}]*\}|\d)                         # subscripts and powers
      | (?<![\d.])95\\?%                              # the usual level
    """,
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
IN_EVERY_FORMULA = {"0", "1", "2", "0.05"}
ROUGHLY = re.compile(r"(?:about|roughly|around|nearly|almost|near)\s+\$?$", re.IGNORECASE)


def unsupported_numbers(
    notebook: NotebookNode, only: Container[str] | None = None
) -> Iterator[str]:
    """Yield a message for each number in the prose that its cells do not bear out.

    ``only`` holds the paragraphs to check, if not all.
    """
    cells = [cell for cell in notebook.cells if "exercise" not in cell.metadata]
    by_id = {cell.id: cell for cell in cells if cell.cell_type == "code"}
    for position, cell in enumerate(cells):
        above = [c for c in cells[: position + 1] if c.cell_type == "code"][-1:]
        below = [c for c in cells[position + 1 :] if c.cell_type == "code"][:1]
        quoted = cell.metadata.get("quotes", [])
        yield from (
            f"cell {cell.id}: there is no code cell {q!r}" for q in quoted if q not in by_id
        )
        sources = above + [by_id[name] for name in quoted if name in by_id]
        texts = [shown_by(c) for c in sources] + [typed_in(c) for c in sources + below]
        known = [Decimal(sign + digits) for sign, digits, _ in NUMBER.findall("\n".join(texts))]
        given = {str(number).replace(",", "") for number in cell.metadata.get("given", [])}
        paragraphs = [text for text in paragraphs_of(cell) if only is None or text in only]
        prose = NOT_A_RESULT.sub(" ", in_plain_notation("\n\n".join(paragraphs)))
        for match in NUMBER.finditer(prose):
            is_exempt = match[2] in given or (match[2] in IN_EVERY_FORMULA and not match[3])
            if not is_exempt and not is_rounding_of(match, known):
                where = ", ".join(c.id for c in sources) or "any cell above"
                yield f"cell {cell.id}: {match[0]} is not in the output of {where}"


def paragraphs_of(cell: NotebookNode) -> list[str]:
    slide = cell.metadata.get("slide", {})
    parts = [slide.get("title", ""), *slide.get("points", []), alt_text(cell)]
    parts += [slide.get("notes", ""), slide.get("answer", "")]
    return [*(cell.source.split("\n\n") if cell.cell_type == "markdown" else []), *parts]


def alt_text(cell: dict[str, Any]) -> str:
    return cell["metadata"].get("mystnb", {}).get("image", {}).get("alt", "")


def shown_by(cell: NotebookNode) -> str:
    texts = [out.get("text") or out.get("data", {}).get("text/plain", "") for out in cell.outputs]
    return in_plain_notation("\n".join(text for text in texts if not text.startswith("<Figure")))


def typed_in(cell: NotebookNode) -> str:
    """Return the code without its comments or its formats, whose digits are not inputs."""
    code = re.sub(r"(?<=\d)_(?=\d)", "", cell.source)
    return re.sub(r"#.*|:[,+<>]*\d*\.\d+[efg%]|\.round\(-?\d+\)", " ", code)


def in_plain_notation(text: str) -> str:
    """Write 91,404 as 91404, and 2.7 × 10^{-5} as 2.7e-5."""
    text = re.sub(r"(?<=\d)(?:,|\{,\})(?=\d{3}(?!\d))", "", text.replace("−", "-"))
    superscripts = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
    text = re.sub(r"\b10([⁻⁰¹²³⁴-⁹]+)", lambda m: f"10^{{{m[1].translate(superscripts)}}}", text)
    text = re.sub(r"\s*(?:×|\\times)\s*10\^\{?(-?\d+)\}?", r"e\1", text)
    return re.sub(r"\b10\^\{?(-?\d+)\}?", r"1e\1", text).replace(r"\%", "%")


def is_rounding_of(match: re.Match[str], known: list[Decimal]) -> bool:
    sign, digits, percent = match.groups()
    quoted = Decimal(digits)
    if ROUGHLY.search(match.string, max(0, match.start() - 12), match.start()):
        quoted = quoted.normalize() if digits.isdecimal() else quoted  # "about 7,500"
    half_unit = Decimal(5).scaleb(int(quoted.as_tuple().exponent) - 1)
    # Words can carry the sign ("falls by 3"), but a minus that is written must be right.
    return any(
        abs(abs(number) * scale - quoted) <= half_unit and (number < 0 or not sign)
        for number in known
        for scale in ((1, 100) if percent else (1,))
    )

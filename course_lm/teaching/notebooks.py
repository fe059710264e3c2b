"""Write notebook cells as plain JSON, the same way for chapters and for homework."""

from typing import Any

from course_lm.teaching.catalogue import chapter_exercises
from course_lm.teaching.kinds import Exercise

Cell = dict[str, Any]
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "file_extension": ".py", "pygments_lexer": "ipython3"},
}
HOW_TO_PRACTISE = (
    "## Exercises\n\n"
    "In Jupyter, work in the cell below each exercise, put your result in place of the dots, and "
    "run the cell to check it. If you are stuck, `exercise.hint()` gives a nudge."
)


def markdown_cell(cell_id: str, source: str, **metadata: Any) -> Cell:
    return {"cell_type": "markdown", "id": cell_id, "metadata": metadata, "source": source}


def code_cell(cell_id: str, source: str, **metadata: Any) -> Cell:
    unrun: Cell = {"cell_type": "code", "execution_count": None, "outputs": []}
    return markdown_cell(cell_id, source, **metadata) | unrun


def notebook(cells: list[Cell], **metadata: Any) -> dict[str, Any]:
    return {"cells": cells, "metadata": METADATA | metadata, "nbformat": 4, "nbformat_minor": 5}


def answer_line(exercise: Exercise) -> str:
    return f"answer = {exercise.blank}"


def practice_cells(chapter: str) -> list[Cell]:
    """Return the cells that close a chapter: a prompt and a place to work for each exercise."""
    cells = []
    for number, each in enumerate(chapter_exercises(chapter), start=1):
        heading = f"### {int(chapter[:2])}.{number} {each.title} ({each.skill})"
        data = "data = exercise.data\n" if each.data else ""
        code = f'exercise = clm.exercise("{each.id}")\n{data}\n{answer_line(each)}\n'
        cells += [
            markdown_cell(f"prompt-{each.id}", f"{heading}\n\n{each.prompt}", exercise=each.id),
            code_cell(f"work-{each.id}", code + "exercise.check(answer)", exercise=each.id),
        ]
    return [markdown_cell("exercises", HOW_TO_PRACTISE, exercise=""), *cells] if cells else []

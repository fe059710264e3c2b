"""Jupyter's own slide types make slides."""

from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from course_lm.publishing.slides import slides_of


def cell(source, kind="", make=new_markdown_cell, **metadata):
    return make(source, metadata={"slideshow": {"slide_type": kind}, **metadata})


def texts(slide):
    return [[part.striptags() for part in step] for step in slide.steps]


def test_each_slide_type_does_what_it_does_in_jupyter():
    shown = cell("x = 1", "subslide", new_code_cell)
    shown.outputs = [new_output("stream", text="one")]
    first, second = slides_of(
        [
            cell("# The chapter"),
            cell("## Oaks\n\nThey are tall.", "slide"),
            cell("And old."),
            cell("Not this.", "skip"),
            cell("On a click.", "fragment"),
            cell("With it."),
            cell("Say so.", "notes"),
            shown,
            cell("hidden = 1", "", new_code_cell, tags=["hide-input"]),
            cell("An exercise", exercise="a"),
        ],
        "book/chapters",
    )
    assert (first.title, first.notes) == ("Oaks", ["Say so."])
    assert texts(first) == [["They are tall.", "And old."], ["On a click.", "With it."]]
    assert texts(second) == [["x = 1", "one"]]


def test_in_a_chapter_of_the_book_a_new_slide_does_not_take_the_text_after_it():
    cells = [cell("Mine.", "slide"), cell("Prose."), cell("", slide={"title": "Ours"})]
    dropped = cell("", "skip", slide={"title": "Dropped"})
    mine, ours = slides_of([*cells, dropped], "book/chapters")
    assert (texts(mine), ours.title) == ([["Mine."]], "Ours")


def test_links_and_pictures_lead_from_the_deck():
    written = "![oak](pictures/an%20oak.png) [next](b.ipynb#top) [web](https://example.org)"
    ((html,),) = slides_of([cell(written, "slide")], "book/chapters")[0].steps
    assert 'src="../book/chapters/pictures/an%20oak.png"' in html
    assert 'href="../book/chapters/b.html#top"' in html
    assert 'href="https://example.org"' in html

"""One sheet with blanks, and one answer key."""

from dataclasses import replace
from typing import NamedTuple

from nnviz.core.trace import Trace
from nnviz.data.dataset import GivenData
from nnviz.files.export.worksheet import preface
from nnviz.files.export.worksheet.cards import sections
from nnviz.files.export.worksheet.diagram import DIAGRAM_WIDTH, draw_diagram
from nnviz.files.export.worksheet.grids import CELL_WIDTH, LABEL, draw_heading, draw_section
from nnviz.files.export.worksheet.paper import ACCENT, GREY, INK, LEFT, WIDTH, Paper, Style
from nnviz.files.export.worksheet.typesetting import typeset
from nnviz.lessons.lesson import Lesson

BODY, SMALL = Style(10.5), Style(9.5, GREY)
TEXT_WIDTH = WIDTH - DIAGRAM_WIDTH - 8


class Sheet(NamedTuple):
    """A `variant` counts from 1, and has a `lesson_file`."""

    title: str
    lesson: Lesson
    trace: Trace
    variant: int = 0
    lesson_file: str = ""


def draw_sheet(paper: Paper, sheet: Sheet) -> range:
    """Returns its pages. Their number is even, so that nothing else is printed on its back."""
    lesson, legend = _with_short_classes(paper, sheet.lesson)
    _begin(paper, sheet, "Worksheet", INK)
    first_page = paper.pdf.page
    _name_line(paper)
    diagram_end = draw_diagram(paper, lesson, sheet.trace, LEFT + WIDTH - DIAGRAM_WIDTH, paper.y)
    for text in (preface.network_text(lesson, sheet.trace.m), preface.task_text(sheet.trace)):
        _paragraph(paper, text, BODY, TEXT_WIDTH)
    for formula in preface.formulas(lesson, sheet.trace):
        paper.draw(LEFT, paper.y + 4, typeset(paper, formula, 10.5), room=TEXT_WIDTH)
        paper.y += 5.8
    paper.y += 1
    _paragraph(paper, " ".join([*preface.signs(sheet.trace), *legend]), SMALL, TEXT_WIDTH)
    paper.y = max(paper.y, diagram_end) + 2
    for heading, cards in sections(lesson, sheet.trace).items():
        draw_section(paper, heading, cards, blank=bool(cards[0].title))
    if paper.pdf.page % 2:
        paper.new_page()
        draw_heading(paper, "Room for working")
    return range(first_page, paper.pdf.page + 1)


def draw_key(paper: Paper, sheet: Sheet, sheet_pages: range) -> None:
    lesson, legend = _with_short_classes(paper, sheet.lesson)
    _begin(paper, sheet, "Answer key", ACCENT)
    note = (
        f"For the sheet on pages {sheet_pages[0]} to {sheet_pages[-1]}. Each number is rounded "
        "only at the end, so a last digit worked by hand may differ."
    )
    grading = (
        "To grade typed answers, name each matrix as below its grid, and run: "
        f"nnviz check {sheet.lesson_file or 'LESSON'} answers.txt"
    )
    for text in (" ".join([note, *legend]), grading):
        _paragraph(paper, text, SMALL, WIDTH)
    paper.y += 2
    for heading, cards in sections(lesson, sheet.trace).items():
        draw_section(paper, heading, cards, blank=False)


def _begin(paper: Paper, sheet: Sheet, kind: str, colour: str) -> None:
    name = kind + f", variant {sheet.variant}" * bool(sheet.variant)
    paper.footer = f"{name} · {sheet.title}"
    paper.new_page()
    paper.pdf.start_section(name)
    large, subtitle = Style(21, colour, bold=True), Style(13, GREY)
    paper.text(LEFT, paper.y + 6, kind, large)
    if sheet.variant:
        paper.text(LEFT + WIDTH, paper.y + 6, f"Variant {sheet.variant}", large, "right")
    paper.text(LEFT, paper.y + 12.5, paper.shortened(sheet.title, subtitle, WIDTH), subtitle)
    paper.y += 17


def _name_line(paper: Paper) -> None:
    y = paper.y + 6
    for word, start, end in (("Name", 0, TEXT_WIDTH), ("Date", WIDTH - DIAGRAM_WIDTH, WIDTH)):
        paper.text(LEFT + start, y, word, BODY)
        after = LEFT + start + paper.width(word, BODY) + 2
        paper.pen(GREY, 0.2).line(after, y + 0.5, LEFT + end, y + 0.5)
    paper.y += 11


def _paragraph(paper: Paper, text: str, style: Style, room: float) -> None:
    for line in paper.wrapped(text, style, room):
        paper.y += style.size * 0.45
        paper.text(LEFT, paper.y - 1, line, style, room=room)
    paper.y += 1.5


def _with_short_classes(paper: Paper, lesson: Lesson) -> tuple[Lesson, list[str]]:
    """Classes whose names cannot label a grid are numbered instead, and named in a legend."""
    classes = lesson.data.classes or ()
    if all(
        name.strip() and paper.writable(name) == name and paper.width(name, LABEL) < CELL_WIDTH
        for name in classes
    ):
        return lesson, []
    numbers = tuple(map(str, range(1, len(classes) + 1)))
    legend = [
        f"Class {number} is “{paper.shortened(name, SMALL, TEXT_WIDTH / 2)}”."
        for number, name in zip(numbers, classes, strict=True)
    ]
    examples = lesson.data.training()
    return replace(lesson, data=GivenData(examples.features, examples.targets, numbers)), legend

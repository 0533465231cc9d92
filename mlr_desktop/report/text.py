"""A page's tables as plain text, for a terminal."""

from mlr_desktop.analysis.messages import Note
from mlr_desktop.report.page import NOT_AVAILABLE, Page
from mlr_desktop.workbook.cells import Value
from mlr_desktop.workbook.display import plain_text
from mlr_desktop.workbook.number_formats import format_value
from mlr_desktop.workbook.styles import Style


def _shown(value: Value, style: Style) -> str:
    if isinstance(value, float):
        return format_value(value, style.number_format).text if value == value else NOT_AVAILABLE.code
    return "".join(character for character in plain_text(value) if character.isprintable())


def page_text(page: Page, notes: list[Note]) -> str:
    """The first area of the page, without row 2's pointer, and then the notes."""
    area = page.footprint[0]
    grid = [[""] * area.width for _ in range(area.height)]
    for column, runs in page.runs.items():
        for run in runs:
            for row, number in enumerate(run.values.tolist(), run.top):
                grid[row][column] = _shown(number, run.style)
    for (row, column), (value, style) in page.cells.items():
        if area.holds(row, column) and row != 1:
            grid[row][column] = _shown(value, style)
    widths = [max(map(len, texts)) for texts in zip(*grid, strict=True)]
    lines = [
        "  ".join([label.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]).rstrip()
        for label, *figures in grid
    ]
    if notes:
        lines += ["", "NOTES", *(f"- {note.text}" for note in notes)]
    return "\n".join(lines)

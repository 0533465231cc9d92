"""A page's tables as plain text, for a terminal."""

from mlr_desktop.report.page import NOT_AVAILABLE, REMARK, Page
from mlr_desktop.report.report import Report
from mlr_desktop.workbook.cells import Value
from mlr_desktop.workbook.display import plain_text
from mlr_desktop.workbook.number_formats import format_value
from mlr_desktop.workbook.styles import Style


def _shown(value: Value, style: Style) -> str:
    if isinstance(value, float):
        return format_value(value, style.number_format).text if value == value else NOT_AVAILABLE.code
    return "".join(character for character in plain_text(value) if character.isprintable())


def report_text(report: Report) -> str:
    tables = [_tables(report.first_page((0, 0))), *map(_tables, report.further_pages.values())]
    notes = "\n".join(["NOTES", *(f"- {note.text}" for note in report.notes)])
    return "\n\n".join([*tables, *[notes] * bool(report.notes)])


def _tables(page: Page) -> str:
    """The first area of the page's footprint, which leaves out its notes."""
    if page.text:
        return page.text
    area = page.footprint[0]
    grid = [[""] * area.width for _ in range(area.bottom + 1)]
    for column, runs in page.runs.items():
        for run in runs:
            for row, number in enumerate(run.values.tolist(), run.top):
                grid[row][column] = _shown(run.labels[int(number)] if run.labels else number, run.style)
    for (row, column), (value, style) in page.cells.items():
        if area.holds(row, column) and style != REMARK:
            grid[row][column] = _shown(value, style)
    widths = [max(map(len, texts)) for texts in zip(*grid, strict=True)]
    lines = [
        "  ".join([label.ljust(widths[0]), *map(str.rjust, figures, widths[1:])]).rstrip()
        for label, *figures in grid[area.top :]
    ]
    return "\n".join(lines)

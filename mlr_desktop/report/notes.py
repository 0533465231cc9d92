"""The notes on a page of results."""

from collections.abc import Sequence

from mlr_desktop.analysis.messages import Note, quoted
from mlr_desktop.report.page import REMARK, TITLE, Page
from mlr_desktop.workbook.ranges import Area

_LINE_CHARACTERS = 118
_LINE_WIDTH = 104
"""What such a line takes up, in the units of column widths."""
_DEFAULT_WIDTH = 9


def put_notes(
    page: Page,
    notes: Sequence[Note],
    data_sheet: str,
    top: int,
    left: int = 0,
    small_print: Sequence[str] = (),
) -> int:
    """Returns the next free row."""
    if notes:
        page.put(top, left, "NOTES", TITLE, fit=False)
    row = top + bool(notes)
    for note in notes:
        sheet = note.places[0].sheet if note.places else data_sheet
        elsewhere = f" (On sheet {quoted(sheet)}.)" if sheet != data_sheet else ""
        row = page.put_paragraph(row, left, f"• {note.text}{elsewhere}", _LINE_CHARACTERS)
    if not small_print and any(note.places for note in notes):
        small_print = [f"The data is on sheet {quoted(data_sheet)}."]
    for line in small_print:
        row = page.put_paragraph(row, left, line, _LINE_CHARACTERS, REMARK)
    right, width = left, 0.0
    while (width := width + max(page.widths.get(right, 0), _DEFAULT_WIDTH)) < _LINE_WIDTH:
        right += 1
    page.footprint.append(Area(max(top - 1, 0), left, row - 1, right))
    return row

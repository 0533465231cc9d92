"""Which parts of a result page go on paper, from a spreadsheet or in a PDF."""

from itertools import groupby
from typing import NamedTuple

from mlr_desktop.report.page import Page
from mlr_desktop.workbook.ranges import Area
from mlr_desktop.workbook.sheet import Sheet

_MOST_CHART_ROWS = 80


class Block(NamedTuple):
    area: Area
    is_cut_short: bool


def paper_blocks(page: Page, most_rows: int) -> list[Block]:
    """The page's tables and paragraphs in reading order, without the empty rows between them."""
    # Of areas that start in one cell, the later is the whole.
    areas = {(area.left, area.top): area for area in page.footprint}
    blocks = []
    for _, area in sorted(areas.items()):
        last = min(area.bottom, area.top + most_rows - 1)
        if page.listing_top is not None and area[:2] == (0, 0):
            last = page.listing_top - 1
        shown = area._replace(bottom=last)
        filled = {row for row, column in page.cells if shown.holds(row, column)}
        for run in (run for column in area.columns for run in page.runs.get(column, ())):
            filled.update(range(max(run.top, area.top), min(run.top + len(run.values), last + 1)))
        stretches = [
            [row for _, row in rows]
            for _, rows in groupby(enumerate(sorted(filled)), lambda at: at[1] - at[0])
        ]
        blocks += [
            Block(area._replace(top=rows[0], bottom=rows[-1]), last < area.bottom and rows is stretches[-1])
            for rows in stretches
        ]
    return blocks


def print_areas(page: Page, sheet: Sheet) -> list[Area]:
    """A spreadsheet starts a page for each, so no page break cuts a chart. Empty for the whole sheet."""
    if page.print_area:
        return [page.print_area]
    corners = [(drawing.start, drawing.end) for drawing in sheet.drawings]
    ends = [max(end.row for _, end in row) for _, row in groupby(corners, lambda pair: pair[0].row)]
    if not 1 < len(ends) <= _MOST_CHART_ROWS:
        return []
    top, left = page.chart_corner
    whole = page.extent()
    right = max(*(end.column for _, end in corners), *(area.right for area in page.footprint))
    if left:
        top = 0
    while (top - 1, left) in page.cells:
        top -= 1
    areas = [whole._replace(right=left - 1) if left else Area(0, 0, top - 1, right)]
    # A landscape page holds two rows of charts. The first shares its page with the text above it.
    for bottom in sorted({*ends[::2], ends[-1]}):
        areas.append(Area(top, left, bottom, right))
        top = bottom + 1
    return areas if left or whole.bottom < top else [*areas, Area(top, 0, whole.bottom, right)]

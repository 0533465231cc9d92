"""Puts a page onto a sheet."""

from collections import defaultdict
from dataclasses import replace
from functools import cache

import numpy as np

from mlr_desktop.report.chart_data import on_sheet
from mlr_desktop.report.page import NOT_AVAILABLE, PLAIN, Page
from mlr_desktop.workbook.axes import PIXELS_PER_DIGIT, PIXELS_PER_POINT, Axis
from mlr_desktop.workbook.book import Workbook
from mlr_desktop.workbook.cells import NO_FORMULA, Column, Formula, Kind, join_columns
from mlr_desktop.workbook.drawings import Corner, Drawing
from mlr_desktop.workbook.ranges import MAX_COLUMNS, MAX_ROWS
from mlr_desktop.workbook.sheet import Sheet
from mlr_desktop.workbook.styles import Style


def with_page(
    book: Workbook, sheet: Sheet, page: Page, top: int = 0, left: int = 0, data_sheet: str = ""
) -> Sheet:
    """The sheet with the page's cells, wide enough columns, and charts that read `data_sheet`."""
    columns = dict(sheet.columns)
    for area in page.footprint:
        for index, _ in sheet.columns_in(area := area.moved(top, left)):
            column = columns[index]
            columns[index] = column[(column.rows < area.top) | (column.rows > area.bottom)]
    sheet = replace(sheet, columns=columns).overlaid(_cells(book, page, top, left))

    wider = {
        left + index: width
        for index, width in page.widths.items()
        if width > sheet.column_axis.size_of(left + index)
    }
    if wider:
        axis = sheet.column_axis.changed(list(wider), size=np.round(list(wider.values()), 2), fixed=True)
        sheet = replace(sheet, column_axis=axis)

    if page.heights:
        heights = sheet.row_axis.changed(
            [top + row for row in page.heights], size=list(page.heights.values()), fixed=True
        )
        sheet = replace(sheet, row_axis=heights)

    def corner(x: float, y: float) -> Corner:
        row, y = _walk(sheet.row_axis, top + page.chart_corner[0], y, PIXELS_PER_POINT, MAX_ROWS)
        column, x = _walk(sheet.column_axis, left + page.chart_corner[1], x, PIXELS_PER_DIGIT, MAX_COLUMNS)
        return Corner(row, column, x, y)

    drawings = [
        Drawing(on_sheet(chart, data_sheet), corner(x, y), corner(x + width, y + height))
        for chart, x, y, width, height in page.charts
    ]
    return replace(sheet, drawings=(*sheet.drawings, *drawings))


def _cells(book: Workbook, page: Page, top: int, left: int) -> dict[int, Column]:
    usual = book.styles[0].font

    @cache
    def style_index(style: Style) -> int:
        """Results are set in the workbook's own font."""
        size = usual.size if style.font.size == PLAIN.font.size else style.font.size
        font = style.font._replace(name=usual.name, size=size, color=style.font.color or usual.color)
        style = style._replace(font=font)
        return 0 if style == book.styles[0] else book.styles.add(style)

    parts: dict[int, list[Column]] = defaultdict(list)
    for index, runs in page.runs.items():
        for run in runs:
            known, (error_kind, error) = np.isfinite(run.values), book.store(NOT_AVAILABLE)
            rows = np.arange(len(run.values)) + top + run.top
            kinds, values = np.where(known, Kind.NUMBER, error_kind), np.where(known, run.values, error)
            if run.labels:
                kinds, values = np.array([book.store(label or None) for label in run.labels])[
                    run.values.astype(np.intp)
                ].T
            parts[left + index].append(Column.of(rows, kinds, values, style_index(run.style)))
    singles = defaultdict(list)
    for (row, index), (value, style) in page.cells.items():
        text = page.formulas.get((row, index))
        formula = book.formulas.extend([Formula(text, row, index)]) if text else NO_FORMULA
        singles[left + index].append((top + row, *book.store(value), style_index(style), formula))
    for index, cells in singles.items():
        parts[index].append(Column.of(*zip(*cells, strict=True)))
    return {index: join_columns(pieces).in_row_order() for index, pieces in parts.items()}


def _walk(axis: Axis, start: int, pixels: float, pixels_per_unit: float, count: int) -> tuple[int, float]:
    """The row or column that lies so many pixels on from `start`, and the pixels left over."""
    lines = axis.at(np.arange(min(start, count - 1), min(start + int(pixels) + 100, count)))
    sizes = (
        np.round(np.where(lines["size"], lines["size"], axis.default_size) * pixels_per_unit)
        * ~lines["hidden"]
    )
    edges = sizes.cumsum()
    steps = min(int(edges.searchsorted(pixels, "right")), len(sizes) - 1)
    return min(start, count - 1) + steps, pixels - float(edges[steps] - sizes[steps])

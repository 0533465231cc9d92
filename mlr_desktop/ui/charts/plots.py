"""Charts with axes: scatter, and lines, areas, columns and bars over categories."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter

from mlr_desktop.ui.charts import marks
from mlr_desktop.ui.charts.axes import Plot, Side, paint_axes
from mlr_desktop.ui.charts.scales import category_scale, value_scale
from mlr_desktop.ui.charts.values import Values, number_text, values_of
from mlr_desktop.workbook.book import Workbook
from mlr_desktop.workbook.cells import Floats
from mlr_desktop.workbook.drawings import Chart, ChartAxis, Series
from mlr_desktop.workbook.number_formats import is_date_format

_BARS = ("column", "bar")
_LAYERS = {"area": 0, "column": 1, "bar": 1}
_CLUSTER = 0.7
"""The share of a category's width that its bars take."""


def _value_side(
    axis: ChartAxis, numbers: list[Floats], source: Values, book: Workbook, *, from_zero: bool
) -> Side:
    # Dates and percentages would be unreadable as plain numbers, so they keep their cells' format.
    if axis.number_format == "General" and (
        is_date_format(source.number_format) or "%" in source.number_format
    ):
        axis = replace(axis, number_format=source.number_format)
    scale_for = partial(value_scale, np.concatenate(numbers), axis, book=book, from_zero=from_zero)
    return Side(axis.title, scale_for)


def _padded(numbers: Floats, count: int) -> Floats:
    return np.pad(numbers[:count], (0, max(0, count - len(numbers))), constant_values=np.nan)


def _paint_points(painter: QPainter, plot: Plot, x: Floats, y: Floats, series: Series) -> None:
    x, y = plot.x(x), plot.y(y)
    if marks.has_line(series):
        painter.save()
        painter.setClipRect(plot.rect.adjusted(-1, -1, 1, 1), Qt.ClipOperation.IntersectClip)
        marks.paint_line(painter, x, y, series)
        painter.restore()
    if marks.has_markers(series):
        rect = plot.rect.adjusted(-0.5, -0.5, 0.5, 0.5)
        inside = (x >= rect.left()) & (x <= rect.right()) & (y >= rect.top()) & (y <= rect.bottom())
        marks.paint_markers(painter, x[inside], y[inside], series)


def paint_scatter(painter: QPainter, room: QRectF, chart: Chart, book: Workbook) -> Plot | None:
    x_values = [values_of(series.x, book) for series in chart.series]
    y_values = [values_of(series.y, book) for series in chart.series]
    ys = [values.numbers for values in y_values]
    # Like Excel, count the points when X holds no numbers.
    xs = [
        _padded(x.numbers, len(y)) if np.isfinite(x.numbers).any() else np.arange(1.0, len(y) + 1)
        for x, y in zip(x_values, ys, strict=True)
    ]
    bottom = _value_side(chart.x_axis, xs, x_values[0], book, from_zero=False)
    left = _value_side(chart.y_axis, ys, y_values[0], book, from_zero=False)
    if plot := paint_axes(painter, room, bottom, left):
        for series, x, y in zip(chart.series, xs, ys, strict=True):
            _paint_points(painter, plot, x, y, series)
    return plot


def _stacks(chart: Chart, heights: list[Floats]) -> list[tuple[Floats, Floats]]:
    """Where each series starts and ends. Only the hindmost kind stacks, so a line can run over columns."""
    zero = np.zeros(len(heights[0]))
    kind = min((series.kind for series in chart.series), key=lambda kind: _LAYERS.get(kind, 2))
    stacking = [bool(chart.stacking) and series.kind == kind for series in chart.series]
    total = sum(
        (np.abs(np.nan_to_num(y)) for y, stacks in zip(heights, stacking, strict=True) if stacks), zero
    )
    above, below, spans = zero, zero, []
    for series, y, stacks in zip(chart.series, heights, stacking, strict=True):
        if not stacks:
            spans.append((zero, np.nan_to_num(y) if series.kind == "area" else y))
            continue
        y = np.nan_to_num(y) / (np.where(total > 0, total, 1) if chart.stacking == "percent" else 1)
        hangs = (y < 0) & (kind in _BARS)
        base = np.where(hangs, below, above)
        above, below = above + y * ~hangs, below + y * hangs
        spans.append((base, base + y))
    return spans


def _category_side(chart: Chart, count: int, book: Workbook, *, backwards: bool) -> Side:
    names = max((values_of(series.x, book) for series in chart.series), key=lambda found: len(found.numbers))
    code = chart.x_axis.number_format

    def label(place: int) -> str:
        index = count - 1 - place if backwards else place
        if index >= len(names.numbers):
            return str(index + 1)
        number = names.numbers.item(index)
        return (
            number_text(number, code, book)
            if code != "General" and np.isfinite(number)
            else names.label(index)
        )

    return Side(chart.x_axis.title, partial(category_scale, count, label), is_category=True)


def paint_categories(painter: QPainter, room: QRectF, chart: Chart, book: Workbook) -> None:
    values = [values_of(series.y, book) for series in chart.series]
    count = max(len(found.numbers) for found in values)
    spans = _stacks(chart, [_padded(found.numbers, count) for found in values])
    axis = chart.y_axis
    if chart.stacking == "percent" and "%" not in axis.number_format:
        axis = replace(axis, number_format="0%")
    from_zero = any(series.kind in _LAYERS for series in chart.series)
    measure = _value_side(axis, [tips for _, tips in spans], values[0], book, from_zero=from_zero)
    sideways = any(series.kind == "bar" for series in chart.series)
    backwards = sideways and chart.first_bar_on_top
    categories = _category_side(chart, count, book, backwards=backwards)
    plot = paint_axes(painter, room, *((measure, categories) if sideways else (categories, measure)))
    if not plot:
        return
    along, out, scale = (plot.y, plot.x, plot.across) if sideways else (plot.x, plot.y, plot.up)
    places = np.arange(float(count))[:: -1 if backwards else 1]
    bars = [index for index, series in enumerate(chart.series) if series.kind in _BARS or sideways]
    bars = bars[::-1] if backwards else bars
    width = _CLUSTER / (1 if chart.stacking else max(1, len(bars)))
    for index in sorted(range(len(spans)), key=lambda index: _LAYERS.get(chart.series[index].kind, 2)):
        series = chart.series[index]
        base, tips = (out(ends.clip(scale.low, scale.high)) for ends in spans[index])
        if index in bars:
            first = places - _CLUSTER / 2 + (0 if chart.stacking else bars.index(index)) * width
            thickness = abs(float(along(width) - along(0)))
            starts = np.minimum(along(first), along(first + width))
            shape = replace(series, kind="bar") if sideways else series
            marks.paint_bars(painter, starts, max(0.5, thickness - (thickness > 6)), base, tips, shape)
        elif series.kind == "area":
            marks.paint_area(painter, along(places), base, tips, series)
        else:
            _paint_points(painter, plot, places, spans[index][1], series)

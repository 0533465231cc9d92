"""The ToolPak's three kinds of chart, and the copy of the data that they draw."""

from dataclasses import replace

import numpy as np

from mlr_desktop.analysis.regression import RegressionResult
from mlr_desktop.analysis.request import RegressionRequest
from mlr_desktop.analysis.variables import Variable
from mlr_desktop.report.formats import axis_format
from mlr_desktop.report.page import PLAIN, TITLE, Page, PlacedChart
from mlr_desktop.stats.inference import percentiles
from mlr_desktop.workbook.cells import Floats, Indexes
from mlr_desktop.workbook.drawings import Chart, ChartAxis, ChartData, Series
from mlr_desktop.workbook.ranges import Area, Reference

MOST_POINTS = 5_000
_TAIL = 200
_OBSERVED, _PREDICTED = "2F6FAE", "E08A2E"
_WIDTH, _HEIGHT, _GAP = 460, 280, 16
_CHARTS_ACROSS = 2
_LONGEST_KEY = 70


def has_plots(request: RegressionRequest) -> bool:
    return request.residual_plots or request.line_fit_plots or request.normal_probability_plots


class _ChartData:
    """Charts draw a copy, so that sorting or editing the data later cannot falsify them."""

    def __init__(self) -> None:
        self.page = Page()

    def add(self, name: str, values: Floats) -> ChartData:
        column = len(self.page.runs)
        self.page.put(0, column, name, TITLE)
        self.page.put_run(1, column, values, PLAIN, close=False)
        return ChartData(Reference("", Area(1, column, len(values), column)))


def add_plots(page: Page, result: RegressionResult) -> None:
    if not has_plots(result.request):
        return
    data = _ChartData()
    charts = (
        _plots_against_x(result, data)
        if result.request.residual_plots or result.request.line_fit_plots
        else []
    )
    if result.request.normal_probability_plots:
        charts.append(_probability_plot(result.y, data))
    page.chart_data = data.page
    for index, chart in enumerate(charts):
        down, across = divmod(index, _CHARTS_ACROSS)
        page.charts.append(
            PlacedChart(chart, _GAP + across * (_WIDTH + _GAP), 4 + down * (_HEIGHT + _GAP), _WIDTH, _HEIGHT)
        )


def _axis(title: str, values: Floats, own_format: str = "General") -> ChartAxis:
    return ChartAxis(title, number_format=axis_format(own_format, float(values.min()), float(values.max())))


def _x_axis(variable: Variable) -> ChartAxis:
    if variable.levels is None:
        return _axis(variable.name, variable.values, variable.number_format)
    key = ", ".join(f"{number} {level}" for number, level in enumerate(variable.levels, 1))
    key = key if len(key) <= _LONGEST_KEY else "numbered in the order of the table"
    return ChartAxis(f"{variable.name} ({key})", 0, len(variable.levels) + 1)


def _sample(count: int, always: list[Indexes]) -> Indexes:
    """At most MOST_POINTS positions, in order: those given, and a repeatable draw of the others."""
    if count <= MOST_POINTS:
        return np.arange(count)
    kept = np.unique(np.concatenate(always))
    drawn = np.random.default_rng(0).choice(count, MOST_POINTS, replace=False)
    return np.union1d(kept, drawn[~np.isin(drawn, kept)][: MOST_POINTS - len(kept)])


def _plots_against_x(result: RegressionResult, data: _ChartData) -> list[Chart]:
    request, fit, y = result.request, result.fit, result.y
    variables = list({id(column.variable): column.variable for column in result.kept_columns}.values())
    ranged = [fit.fitted, y.values, *(variable.values for variable in variables)]
    tail = min(_TAIL, fit.n // 2)
    by_residual = fit.residuals.argpartition([tail - 1, -tail]) if tail else np.arange(fit.n)
    extremes = [np.array([values.argmin(), values.argmax()]) for values in ranged]
    rows = _sample(fit.n, [by_residual[:tail], by_residual[-tail:], *extremes])

    data.add("Sheet Row", result.data.rows[rows].astype(float) + 1)
    observed, predicted = data.add(y.name, y.values[rows]), data.add(f"Predicted {y.name}", fit.fitted[rows])
    residuals = data.add("Residuals", fit.residuals[rows])
    charts = []
    for variable in variables:
        x = data.add(variable.name, variable.values[rows] + (variable.levels is not None))
        x_axis = _x_axis(variable)
        if request.residual_plots:
            series = (Series("Residuals", x, residuals, _OBSERVED),)
            charts.append(
                Chart(f"{variable.name} Residual Plot", series, x_axis, _axis("Residuals", fit.residuals))
            )
        if request.line_fit_plots:
            both = (
                Series(y.name, x, observed, _OBSERVED),
                Series(f"Predicted {y.name}", x, predicted, _PREDICTED, "diamond"),
            )
            y_axis = _axis(y.name, y.values, y.number_format)
            charts.append(Chart(f"{variable.name} Line Fit Plot", both, x_axis, y_axis, legend="right"))
    return charts


def _probability_plot(y: Variable, data: _ChartData) -> Chart:
    count = len(y.values)
    ranks = _sample(count, [np.arange(_TAIL), np.arange(count - _TAIL, count)])
    x = data.add("Percentile", percentiles(count)[ranks])
    series = Series(y.name, x, data.add(f"{y.name}, sorted", np.sort(y.values)[ranks]), _OBSERVED)
    y_axis = _axis(y.name, y.values, y.number_format)
    return Chart("Normal Probability Plot", (series,), ChartAxis("Sample Percentile", 0, 100), y_axis)


def on_sheet(chart: Chart, name: str) -> Chart:
    """The chart with its references pointing at the sheet that now holds its data."""

    def named(data: ChartData) -> ChartData:
        return ChartData(data.reference and data.reference._replace(sheet=name))

    return replace(chart, series=tuple(replace(s, x=named(s.x), y=named(s.y)) for s in chart.series))

"""The SUMMARY OUTPUT page, with the ToolPak's cells at the ToolPak's addresses."""

import math
from collections.abc import Sequence

import numpy as np

from mlr_desktop.analysis.messages import Note, counted, quoted
from mlr_desktop.analysis.regression import INTERCEPT, RegressionResult
from mlr_desktop.report.formats import SHARE, WHOLE, format_among, p_value_format
from mlr_desktop.report.page import HEADER, PLAIN, REMARK, TITLE, Page, closing, numeric
from mlr_desktop.report.plots import MOST_POINTS, add_plots, has_plots
from mlr_desktop.stats.inference import percentiles, standard_residuals
from mlr_desktop.workbook.ranges import Area, cell_name
from mlr_desktop.workbook.styles import Alignment

_COEFFICIENTS_ROW = 15
_CHART_COLUMN = 9
_SIDE_NOTES_COLUMN = 10
_NOTE_CHARACTERS = 118
_NOTE_COLUMNS = 9, 12
"""How many columns a line of notes runs across: under the tables, and beside them."""


def summary_page(result: RegressionResult, origin: tuple[int, int] = (0, 0)) -> Page:
    """`origin` is the cell where the page will start, which row 2 needs in order to point at the notes."""
    page = Page()
    page.put(0, 0, "SUMMARY OUTPUT", TITLE)
    _statistics(page, result)
    _anova(page, result)
    _coefficients(page, result)
    summary_end = page.extent().bottom
    _row_tables(page, result, summary_end + 4)
    page.footprint.append(page.extent())
    page.chart_corner = 0, _CHART_COLUMN
    if notes := _all_notes(result):
        # Under a long table of residuals, nobody would find them.
        beside = page.extent().bottom > summary_end
        top, left = (0, _SIDE_NOTES_COLUMN) if beside else (summary_end + 2, 0)
        end = _notes(page, result, notes, top, left)
        page.footprint.append(
            Area(0 if beside else summary_end, left, end - 1, left + _NOTE_COLUMNS[beside] - 1)
        )
        page.chart_corner = (end + 1 if beside else 0), _CHART_COLUMN
        pointer = f"See {counted(len(notes), 'note')} at {cell_name(origin[0] + top, origin[1] + left)}."
        page.put(1, 0, f"{result.rows_used} used. {pointer}", REMARK, fit=False)
    add_plots(page, result)
    return page


def _all_notes(result: RegressionResult) -> list[Note]:
    notes = list(result.notes)
    if result.request.normal_probability_plots:
        notes.append(
            Note(
                "As in Excel, the probability output and its plot show Y itself, sorted. "
                "They do not test whether the residuals are normal."
            )
        )
    if has_plots(result.request) and result.fit.n > MOST_POINTS:
        notes.append(
            Note(f"The charts show a sample of {MOST_POINTS:,} rows that includes the extreme ones.")
        )
    return notes


def _notes(page: Page, result: RegressionResult, notes: list[Note], top: int, left: int) -> int:
    page.put(top, left, "NOTES", TITLE, fit=False)
    own_sheet, row = result.y.source.block.sheet.name, top + 1
    for note in notes:
        sheet = note.places[0].sheet if note.places else own_sheet
        elsewhere = f" (On sheet {quoted(sheet)}.)" if sheet != own_sheet else ""
        row = page.put_paragraph(row, left, f"• {note.text}{elsewhere}", _NOTE_CHARACTERS)
    if any(note.places for note in notes):
        row = page.put_paragraph(
            row, left, f"Cells and rows are those of sheet {quoted(own_sheet)}.", _NOTE_CHARACTERS, REMARK
        )
    return row


def _table(
    page: Page, top: int, labels: Sequence[str], columns: Sequence[Sequence[tuple[float, str] | None]]
) -> None:
    """Labelled rows of figures, each with its number format, ending in a rule."""
    for offset, label in enumerate(labels):
        finish = closing if offset == len(labels) - 1 else lambda style: style
        page.put(top + offset, 0, label, finish(PLAIN))
        for column, figures in enumerate(columns, 1):
            if figure := figures[offset] if offset < len(figures) else None:
                page.put(top + offset, column, figure[0], finish(numeric(figure[1])))
            elif finish is closing:
                page.put(top + offset, column, None, closing(PLAIN))


def _alike(*values: float) -> list[tuple[float, str]]:
    return [(value, format_among(value, values)) for value in values]


def _statistics(page: Page, result: RegressionResult) -> None:
    fit, across = result.fit, HEADER._replace(alignment=Alignment("centerContinuous"))
    page.put(2, 0, "Regression Statistics", across, fit=False)
    page.put(2, 1, None, across)
    shares = [(value, SHARE) for value in (math.sqrt(fit.r_squared), fit.r_squared, fit.adjusted_r_squared)]
    labels = "Multiple R", "R Square", "Adjusted R Square", "Standard Error", "Observations"
    _table(page, 3, labels, [[*shares, *_alike(fit.residual_sd), (fit.n, WHOLE)]])


def _anova(page: Page, result: RegressionResult) -> None:
    fit = result.fit
    page.put(9, 0, "ANOVA", TITLE)
    page.put_headers(10, 0, [None, "df", "SS", "MS", "F", "Significance F"])
    squares = _alike(fit.ss_regression, fit.ss_residual, fit.ss_total, fit.ms_regression, fit.ms_residual)
    degrees = [(float(df), WHOLE) for df in (fit.df_regression, fit.df_residual, fit.df_total)]
    columns = [degrees, squares[:3], squares[3:], _alike(fit.f), [(result.f_p, p_value_format(result.f_p))]]
    _table(page, 11, ("Regression", "Residual", "Total"), columns)


def _coefficients(page: Page, result: RegressionResult) -> None:
    fit, confidence = result.fit, result.request.confidence
    level = f"{confidence:.1f}%" if round(confidence, 1) == confidence else f"{confidence:.15g}%"
    names = "Coefficients", "Standard Error", "t Stat", "P-value", "Lower 95%", "Upper 95%"
    page.put_headers(_COEFFICIENTS_ROW, 0, [None, *names, f"Lower {level}", f"Upper {level}"])

    # The intercept and every column keep their rows, in the model or not.
    table = np.full((8, len(result.design.columns) + 1), np.nan)
    table[0] = 0
    fitted_rows = [0] * fit.intercept + [index + 1 for index in fit.kept]
    table[:, fitted_rows] = [
        *(fit.coefficients, fit.standard_errors, result.t, result.p),
        *(*result.limits(95), *result.limits(confidence)),
    ]
    # Each row is in its own units, so its standard error sets its decimals.
    scales = [(float(abs(b) if not se > 0 else se),) for b, se in table[:2].T]
    columns = [
        [(value, format_among(value, scale)) for value, scale in zip(line, scales, strict=True)]
        for line in table.tolist()
    ]
    columns[2] = [(t, "#,##0.00" if abs(t) < 1e9 else format_among(t)) for t in table[2].tolist()]
    columns[3] = [(p, p_value_format(p)) for p in table[3].tolist()]
    _table(
        page, _COEFFICIENTS_ROW + 1, [INTERCEPT, *(column.name for column in result.design.columns)], columns
    )


def _row_tables(page: Page, result: RegressionResult, top: int) -> None:
    request, fit, y = result.request, result.fit, result.y
    in_units = numeric(format_among(fit.residual_sd or float(np.abs(y.values).mean())))
    with_residuals = (
        request.residuals
        or request.standardized_residuals
        or request.residual_plots
        or request.line_fit_plots
    )
    blocks = []
    if with_residuals:
        residuals = [
            ("Observation", np.arange(1.0, fit.n + 1), numeric("0")),
            (f"Predicted {y.name}", fit.fitted, in_units),
            ("Residuals", fit.residuals, in_units),
        ]
        if request.standardized_residuals:
            residuals.append(("Standard Residuals", standard_residuals(fit), numeric("0.000")))
        blocks.append(("RESIDUAL OUTPUT", residuals))
    if request.normal_probability_plots:
        decimals = "0" * max(2, len(str(fit.n)) - 1)
        shares = ("Percentile", percentiles(fit.n), numeric(f"0.{decimals}"))
        blocks.append(("PROBABILITY OUTPUT", [shares, (y.name, np.sort(y.values), in_units)]))
    if with_residuals:
        blocks.append(("SOURCE ROWS", [("Sheet Row", result.data.rows + 1.0, numeric("0"))]))

    left = 0
    for title, columns in blocks:
        page.put(top, left, title, TITLE, fit=False)
        page.put_headers(top + 2, left, [name for name, _, _ in columns])
        for column, (_, values, style) in enumerate(columns, left):
            page.put_run(top + 3, column, values, style)
        left += len(columns) + 1

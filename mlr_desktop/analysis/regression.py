"""Runs a regression request on a workbook."""

from dataclasses import dataclass
from functools import cached_property

from mlr_desktop.analysis.dataset import Dataset, read_dataset
from mlr_desktop.analysis.design import Design, DesignColumn, build_design
from mlr_desktop.analysis.messages import Note, counted, listed, quoted
from mlr_desktop.analysis.request import RegressionRequest
from mlr_desktop.analysis.sources import Source, SourceFinder
from mlr_desktop.analysis.variables import Variable
from mlr_desktop.stats import inference
from mlr_desktop.stats.least_squares import Alias, LeastSquaresFit, fit_least_squares
from mlr_desktop.workbook.book import Workbook
from mlr_desktop.workbook.cells import Floats
from mlr_desktop.workbook.problems import Problem
from mlr_desktop.workbook.progress import Progress, stage, unwatched

INTERCEPT = "Intercept"


@dataclass(frozen=True)
class RegressionResult:
    request: RegressionRequest
    data: Dataset
    design: Design
    fit: LeastSquaresFit
    notes: list[Note]

    @property
    def y(self) -> Variable:
        return self.data.variables[0]

    @property
    def kept_columns(self) -> list[DesignColumn]:
        return [self.design.columns[index] for index in self.fit.kept]

    @property
    def coefficient_names(self) -> list[str]:
        return [INTERCEPT] * self.fit.intercept + [column.name for column in self.kept_columns]

    @property
    def aliased(self) -> list[str]:
        return [self.design.columns[alias.column].name for alias in self.fit.aliases]

    @cached_property
    def t(self) -> Floats:
        return inference.t_statistics(self.fit)

    @cached_property
    def p(self) -> Floats:
        return inference.p_values(self.fit)

    @cached_property
    def f_p(self) -> float:
        return inference.f_p_value(self.fit)

    def limits(self, confidence: float) -> tuple[Floats, Floats]:
        return inference.confidence_limits(self.fit, confidence / 100)

    @property
    def rows_used(self) -> str:
        """ "212 of 220 rows", or "All 220 rows"."""
        total = self.fit.n + len(self.data.dropped_rows)
        return f"{self.fit.n:,} of {total:,} rows" if total > self.fit.n else f"All {counted(total, 'row')}"


def run_regression(
    book: Workbook, request: RegressionRequest, progress: Progress = unwatched
) -> RegressionResult:
    if not 0 < request.confidence < 100:
        raise Problem("The confidence level must be above 0 and below 100, such as 95.")
    if not request.y.strip():
        raise Problem("Choose the Y column: the number that you want to explain.")
    if not any(text.strip() for text in request.x):
        raise Problem("Choose at least one X column: what might explain Y.")
    finder = SourceFinder(book, request.data)
    y_sources, *x_groups = finder.find([request.y, *request.x])
    sources = [*y_sources, *(source for group in x_groups for source in group)]
    names = [source.name or (f"X Variable {index}" if index else "Y") for index, source in enumerate(sources)]
    _check_y_cells(y_sources, sources[1:], names[0])
    data = read_dataset(book, sources, names, request.data, stage(progress, 0.1, 0.7))

    y, intercept = data.variables[0], not request.constant_is_zero
    _check_y_values(y)
    _check_row_count(data, 1 + intercept)
    design = build_design(data.variables[1:], intercept=intercept)
    matrix = design.matrix()
    varying = int((matrix != matrix[0]).any(axis=0).sum())
    _check_row_count(data, varying + intercept)
    try:
        fit = fit_least_squares(matrix, y.values, intercept=intercept, checkpoint=lambda: progress(0.8))
    except OverflowError:
        raise Problem("The numbers are too large or too small to compute with. Change their units.") from None
    alias_notes = [_alias_note(alias, design.columns) for alias in fit.aliases]
    if not fit.kept:
        raise Problem(
            f"{alias_notes[0].text} Choose an X column whose values differ.", alias_notes[0].places[0]
        )
    notes = [*finder.notes, *data.notes, *design.notes, *alias_notes, *_fit_notes(fit, y)]
    return RegressionResult(request, data, design, fit, notes)


def _check_y_cells(y_sources: list[Source], x_sources: list[Source], name: str) -> None:
    y = y_sources[0].reference
    if len(y_sources) > 1:
        raise Problem(
            f"Y must be a single column, but this range has {len(y_sources):,}.", y_sources[1].reference
        )
    if any(source.reference == y for source in x_sources):
        raise Problem(f"{quoted(name)} is the Y column, so it cannot also be an X. Take it out of X.", y)


def _check_y_values(y: Variable) -> None:
    if y.levels:
        raise Problem(
            f"Y must be numbers, but {quoted(y.name)} holds text such as {quoted(y.levels[0])}. "
            "Choose another column.",
            y.source.reference,
        )
    if len(y.values) > 2 and (y.values == y.values[0]).all():
        raise Problem(
            f"{quoted(y.name)} is {y.values[0]:.15g} in every row, so there is nothing to explain. "
            "Choose another Y.",
            y.source.reference,
        )


def _check_row_count(data: Dataset, coefficients: int) -> None:
    if len(data.rows) >= coefficients:
        return
    names = listed([quoted(variable.name) for variable in data.variables[1:]])
    reasons = [note for note in data.notes if "left out" in note.text]
    worst = max(reasons, key=lambda note: sum(place.area.height for place in note.places), default=None)
    needed = max(coefficients, len(data.variables)) + 1
    raise Problem(
        f"There are too few rows: {len(data.rows):,} can be used, and a fit on {names} needs at least "
        f"{needed:,}. Add rows, or use fewer X columns.{f' {worst.text}' if worst else ''}",
        worst.places[0] if worst else data.variables[0].source.reference,
    )


def _alias_note(alias: Alias, columns: list[DesignColumn]) -> Note:
    column = columns[alias.column]
    others = listed([quoted(columns[index].name) for index in alias.repeats])
    if not alias.repeats:
        reason = "it is the same in every row used"
    elif len(alias.repeats) == 1:
        reason = f"it only repeats {others}. To see its effect instead, take {others} out of X"
    else:
        reason = (
            f"it can be worked out exactly from {others}. To see its effect instead, "
            "take one of those out of X"
        )
    text = f"{quoted(column.name)} was left out of the model because {reason}."
    return Note(text, (column.variable.source.reference,))


def _fit_notes(fit: LeastSquaresFit, y: Variable) -> list[Note]:
    notes = []
    if not fit.df_residual:
        notes.append(
            "There are only as many rows as coefficients, so the fit is exact whatever the data. "
            "The tests and limits are undefined (#N/A) until you add rows."
        )
    elif fit.exact:
        notes.append(
            f"The fit is exact: {quoted(y.name)} can be worked out from X with no error, so the tests and "
            "limits are undefined (#N/A). Check that no X was calculated from Y."
        )
    if fit.aliases:
        notes.append(
            "A column that was left out shows 0 and #N/A, and the degrees of freedom count only the others. "
            "Excel's ToolPak counts it, so its figures differ."
        )
    if not fit.intercept:
        notes.append(
            "With Constant is Zero, R Square is measured from zero, not from the average, "
            "so it cannot be compared "
            "with that of a model that has a constant. Adjusted R Square and Significance F differ from "
            "Excel's ToolPak, which uses the wrong degrees of freedom here."
        )
    return list(map(Note, notes))

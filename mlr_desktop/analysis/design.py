"""Turns variables into the columns of a design matrix."""

from dataclasses import dataclass

import numpy as np

from mlr_desktop.analysis.dataset import check_model_size
from mlr_desktop.analysis.messages import Note, counted, listed, quoted
from mlr_desktop.analysis.variables import Variable, id_problem
from mlr_desktop.workbook.cells import Floats
from mlr_desktop.workbook.limits import MAX_MODEL_COLUMNS
from mlr_desktop.workbook.problems import Problem

_ID_SHARE = 0.9
_FEWEST_ROWS_FOR_AN_ID = 3


@dataclass(frozen=True)
class DesignColumn:
    name: str
    variable: Variable
    level: int | None = None
    """The category that this 0/1 column stands for."""

    @property
    def values(self) -> Floats:
        return self.variable.values if self.level is None else (self.variable.values == self.level) * 1.0


@dataclass(frozen=True)
class Design:
    columns: list[DesignColumn]
    notes: list[Note]

    def matrix(self) -> Floats:
        matrix = np.empty((len(self.columns[0].values), len(self.columns)), order="F")
        for index, column in enumerate(self.columns):
            matrix[:, index] = column.values
        return matrix


def build_design(variables: list[Variable], *, intercept: bool) -> Design:
    columns, notes, has_baseline = [], [], intercept
    for variable in variables:
        _refuse_id(variable)
        name, levels = variable.name, variable.levels
        if levels is None:
            columns.append(DesignColumn(name, variable))
        elif len(levels) == 1:
            columns.append(DesignColumn(name, variable, 0))
        else:
            kept = range(1 if has_baseline else 0, len(levels))
            columns += [DesignColumn(f"{name}[{levels[level]}]", variable, level) for level in kept]
            how = (
                f"{quoted(levels[0])} is the baseline, and each other coefficient is the difference from it"
                if has_baseline
                else "With Constant is Zero there is no baseline, so each has its own coefficient"
            )
            notes.append(
                Note(f"{quoted(name)} has {len(levels):,} categories. {how}.", (variable.source.reference,))
            )
            notes += _lone_level_notes(variable, levels)
            has_baseline = True
    if len(columns) > MAX_MODEL_COLUMNS:
        widest = max(variables, key=lambda variable: len(variable.levels or ()))
        raise Problem(
            f"A model can have at most {MAX_MODEL_COLUMNS:,} columns, and {quoted(widest.name)} alone has "
            f"{counted(len(widest.levels or ()), 'different value')}. Group them, or leave it out.",
            widest.source.reference,
        )
    check_model_size(len(variables[0].values), len(columns))
    return Design(columns, notes)


def _lone_level_notes(variable: Variable, levels: tuple[str, ...]) -> list[Note]:
    lone = np.flatnonzero(np.bincount(variable.values.astype(np.intp)) == 1)
    if not len(lone):
        return []
    names = listed([quoted(levels[level]) for level in lone.tolist()])
    text = (
        f"In {quoted(variable.name)}, {names} {'is' if len(lone) == 1 else 'are each'} in one row only, "
        "which the model then fits exactly. If that is a slip of the keyboard, correct it."
    )
    return [Note(text, (variable.source.reference,))]


def _refuse_id(variable: Variable) -> None:
    values = variable.values
    if variable.levels is not None:
        different = len(variable.levels)
    elif variable.may_be_id and (values == np.round(values)).all():
        different = len(np.unique(values))
    else:
        return
    if len(values) >= _FEWEST_ROWS_FOR_AN_ID and different >= _ID_SHARE * len(values):
        raise id_problem(variable.name, variable.source)

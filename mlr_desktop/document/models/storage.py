"""The stored format: a hidden sheet with a row of JSON for each model, and hidden defined names.

Both are ordinary spreadsheet content, which other programs keep when they save.
"""

import json
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

import numpy as np

from mlr_desktop.analysis.request import Answer, Condition, DataOptions, RegressionRequest
from mlr_desktop.document.models.anchors import ColumnAnchor, named_place
from mlr_desktop.workbook.book import DefinedName, Workbook
from mlr_desktop.workbook.cells import Column, Kind
from mlr_desktop.workbook.ranges import Reference
from mlr_desktop.workbook.sheet import Sheet
from mlr_desktop.workbook.spellings import Conventions
from mlr_desktop.workbook.structure import delete_sheet

FORMAT_VERSION = 1
_SHEET_NAME = "MLR Desktop models"
_MARK = (
    "MLR Desktop keeps the settings of this workbook's regressions here. Please leave this sheet as it is."
)
_PIECE = 8_000


@dataclass(frozen=True)
class StoredModel:
    number: int
    app_version: str
    made: str
    """The date and time, in ISO form."""
    request: RegressionRequest
    """Wherever it needs a column, it has the `variable` of one of the anchors."""
    columns: tuple[ColumnAnchor, ...]
    """Y first."""
    skipped: tuple[tuple[str, str], ...] = ()
    """For each row that the user left out, the defined name of its Y cell, and what marks it as that row."""

    @property
    def prefix(self) -> str:
        return name_prefix(self.number)

    def output(self, book: Workbook) -> Reference | None:
        return named_place(book, f"{self.prefix}output")


def name_prefix(number: int) -> str:
    return f"_MLR{number}_"


def _storage_sheet(book: Workbook) -> Sheet | None:
    """Known by its first cell, so it can be renamed."""
    return next((sheet for sheet in book.sheets if book.cell(sheet, 0, 0).value == _MARK), None)


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def _build(kind: Any, values: dict[str, Any], **parts: Any) -> Any:
    """A field that the stored model lacks keeps its default, so adding a setting needs no new version."""
    known = {field.name: _tuples(values[field.name]) for field in fields(kind) if field.name in values}
    return kind(**known | parts)


def _decode(values: dict[str, Any]) -> StoredModel:
    request, data = values["request"], values["request"]["data"]
    options = _build(
        DataOptions,
        data,
        conventions=_build(Conventions, data["conventions"]),
        answers=tuple(Answer(*answer) for answer in data["answers"]),
        conditions=tuple(Condition(*condition) for condition in data["conditions"]),
    )
    columns = tuple(_build(ColumnAnchor, column) for column in values["columns"])
    return _build(
        StoredModel, values, request=_build(RegressionRequest, request, data=options), columns=columns
    )


def stored_models(book: Workbook) -> list[StoredModel]:
    """Those whose results are still in the workbook. A row that cannot be read is left alone."""
    return list(_models_by_row(book).values())


def _models_by_row(book: Workbook) -> dict[int, StoredModel]:
    sheet, found = _storage_sheet(book), {}
    if sheet is None or sheet.used_area is None:
        return {}
    for row in sheet.column(0).filled_rows[1:].tolist():
        pieces = (book.cell(sheet, row, column).value for column in sheet.used_area.columns)
        try:
            values = json.loads("".join(piece[1:-1] for piece in pieces if isinstance(piece, str)))
            if (
                values["version"] <= FORMAT_VERSION
                and (model := _decode(values)).columns
                and model.output(book)
            ):
                found[row] = model
        except (ValueError, LookupError, TypeError):
            continue
    return found


def without_lost_models(before: Workbook, after: Workbook) -> Workbook:
    """Remove the rows and names of models whose results an edit deleted, and the sheet with its last row."""
    lost = {row: model.prefix for row, model in _models_by_row(before).items() if not model.output(after)}
    if not lost or (sheet := _storage_sheet(after)) is None:
        return after
    columns = {index: cells[~np.isin(cells.rows, list(lost))] for index, cells in sheet.columns.items()}
    names = tuple(name for name in after.names if not name.name.startswith(tuple(lost.values())))
    after = replace(after.with_sheet(replace(sheet, columns=columns)), names=names)
    return after if len(columns[0].filled_rows) > 1 or sheet.visible else delete_sheet(after, sheet)


def next_number(book: Workbook) -> int:
    sheet = _storage_sheet(book)
    number = sheet.used_area.bottom + 1 if sheet and sheet.used_area else 1
    while any(name.name.casefold().startswith(name_prefix(number).casefold()) for name in book.names):
        number += 1
    return number


def with_stored(book: Workbook, model: StoredModel, names: list[DefinedName]) -> Workbook:
    sheet = _storage_sheet(book)
    if sheet is None:
        name = book.free_sheet_name(_SHEET_NAME) if book.find_sheet(_SHEET_NAME) else _SHEET_NAME
        sheet = Sheet(name, {0: Column.of([0], *book.store(_MARK))}, visible=False)
        book = book.with_new_sheet(sheet)
    text = json.dumps({"version": FORMAT_VERSION, **asdict(model)}, separators=(",", ":"))
    # The bars keep a piece from being trimmed, or taken for a number or a formula.
    pieces = [f"|{text[start : start + _PIECE]}|" for start in range(0, len(text), _PIECE)]
    row = sheet.used_area.bottom + 1 if sheet.used_area else 1
    cells = {index: Column.of([row], Kind.TEXT, book.texts.add(piece)) for index, piece in enumerate(pieces)}
    return replace(book.with_sheet(sheet.overlaid(cells)), names=(*book.names, *names))

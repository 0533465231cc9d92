"""The clean table that an analysis runs on, with an account of everything that was left out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mlr_desktop.analysis.entries import Entries
from mlr_desktop.analysis.messages import Note
from mlr_desktop.analysis.request import DataOptions
from mlr_desktop.analysis.rows import survey_rows
from mlr_desktop.analysis.sources import Block, Source
from mlr_desktop.analysis.variables import Variable, column_entries, read_variable
from mlr_desktop.workbook.book import Workbook
from mlr_desktop.workbook.cells import Indexes, Mask
from mlr_desktop.workbook.limits import MAX_MODEL_CELLS
from mlr_desktop.workbook.problems import Problem
from mlr_desktop.workbook.progress import Progress
from mlr_desktop.workbook.spellings import Conventions, Meaning


@dataclass(frozen=True)
class Dataset:
    variables: list[Variable]
    """With values for the used rows only."""
    rows: Indexes
    """The used rows, on the first variable's sheet."""
    dropped_rows: Indexes
    has_filtered_rows: bool
    notes: list[Note]


def check_model_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_MODEL_CELLS:
        raise Problem(
            f"A model can have at most {MAX_MODEL_CELLS:,} values, and this one has {rows:,} rows by "
            f"{columns:,} columns (each category level is a column). Choose fewer columns or rows."
        )


def read_dataset(
    book: Workbook, sources: Sequence[Source], names: Sequence[str], options: DataOptions, progress: Progress
) -> Dataset:
    count = max(max(source.block.count for source in sources), 0)
    check_model_size(count, len(sources))
    columns_by_block: dict[Block, list[int]] = {}
    for source in sources:
        columns_by_block.setdefault(replace(source.block, stated_count=None), []).append(source.column)
    surveys = [
        survey_rows(book, block, columns, count, options) for block, columns in columns_by_block.items()
    ]
    empty = np.logical_and.reduce([survey.empty for survey in surveys])
    observed = np.flatnonzero(~empty & ~np.logical_or.reduce([survey.excluded for survey in surveys]))

    def entries_of(source: Source, reading: DataOptions = options) -> Entries:
        return column_entries(book, source, (observed + source.block.first).astype(np.int32), reading)

    variables = []
    for done, (source, name) in enumerate(zip(sources, names, strict=True)):
        progress(done / len(sources))
        entries = entries_of(source)
        if entries.meaning(Meaning.UNCLEAR_NUMBER, Meaning.UNCLEAR_DATE).any():
            proven = _proven_conventions(list(map(entries_of, sources)), options.conventions)
            entries = entries_of(source, replace(options, conventions=proven))
        variables.append(read_variable(book, source, name, entries, options))

    complete = ~np.logical_or.reduce([np.isnan(variable.values) for variable in variables])
    used = np.zeros(count, bool)
    used[observed[complete]] = True
    notes = [note for survey in surveys for note in survey.notes]
    notes += [note for variable in variables for note in variable.notes]
    first_row = sources[0].block.first
    return Dataset(
        [_on_rows(variable, complete) for variable in variables],
        np.flatnonzero(used) + first_row,
        np.flatnonzero(~used & ~empty) + first_row,
        any(survey.has_filtered_rows for survey in surveys),
        list({note.text: note for note in notes}.values()),
    )


def _proven_conventions(columns: list[Entries], given: Conventions) -> Conventions:
    """What the other columns agree on settles a column that cannot settle itself."""
    decimals = {entries.reading.decimal for entries in columns} - {None}
    orders = {entries.reading.date_order for entries in columns} - {None, "ymd"}
    return Conventions(
        date_order=given.date_order or (orders.pop() if len(orders) == 1 else None),
        decimal=given.decimal or (decimals.pop() if len(decimals) == 1 else None),
    )


def _on_rows(variable: Variable, chosen: Mask) -> Variable:
    values = variable.values if chosen.all() else variable.values[chosen]
    if variable.levels is None:
        return replace(variable, values=values)
    present = np.bincount(values.astype(np.intp), minlength=len(variable.levels)) > 0
    levels = tuple(level for level, is_present in zip(variable.levels, present, strict=True) if is_present)
    return replace(variable, values=(present.cumsum() - 1.0)[values.astype(np.intp)], levels=levels)

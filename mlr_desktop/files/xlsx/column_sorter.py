"""Regroups cells that arrive row by row into columns."""

import numpy as np
from numpy.typing import NDArray

from mlr_desktop.workbook.cells import EMPTY_COLUMN, Column


class ColumnSorter:
    def __init__(self) -> None:
        self._batches: list[tuple[NDArray[np.intp], Column]] = []

    def add(self, column_of_cell: NDArray[np.int16], cells: Column) -> None:
        by_column = cells[column_of_cell.argsort(kind="stable")]
        self._batches.append((np.bincount(column_of_cell), by_column))

    def columns(self) -> dict[int, Column]:
        totals = np.zeros(max((len(counts) for counts, _ in self._batches), default=0), np.intp)
        for counts, _ in self._batches:
            totals[: len(counts)] += counts
        ends = totals.cumsum()
        free = ends - totals
        merged = Column(*(np.empty(totals.sum(), field.dtype) for field in EMPTY_COLUMN.fields))
        self._batches.reverse()
        # Each batch is let go once it is copied, so memory does not double.
        while self._batches:
            counts, batch = self._batches.pop()
            shifts = free[: len(counts)] - (counts.cumsum() - counts)
            places = shifts.repeat(counts) + np.arange(len(batch))
            for whole, part in zip(merged.fields, batch.fields, strict=True):
                whole[places] = part
            free[: len(counts)] += counts
        return {
            index: merged[ends[index] - totals[index] : ends[index]].in_row_order()
            for index in np.flatnonzero(totals).tolist()
        }

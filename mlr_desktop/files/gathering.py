"""Regroups cells that arrive row by row into columns."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from mlr_desktop.workbook.cells import EMPTY_COLUMN, NO_FORMULA, Column, Indexes

_FEW_COLUMNS = 200


class Part(NamedTuple):
    """Some cells in the order of the file, and the column of each."""

    columns: Indexes
    cells: Column


def gather_columns(parts: Iterable[Part], counts: Indexes) -> dict[int, Column]:
    """Knowing each column's count lets each part go once it is dealt out, so memory does not double."""
    ends, width = counts.cumsum(), len(counts)
    next_free = ends - counts
    fields = [np.empty(counts.sum(), field.dtype) for field in EMPTY_COLUMN.fields[:-1]]
    for columns, cells in parts:
        if len(fields) < len(cells.fields) and (cells.formulas != NO_FORMULA).any():
            fields.append(np.full(counts.sum(), NO_FORMULA, np.int32))
        added, pairs = np.bincount(columns, minlength=width), zip(fields, cells.fields, strict=False)
        if (
            0 < width <= _FEW_COLUMNS
            and not len(columns) % width
            and (columns.reshape(-1, width) == np.arange(width)).all()
        ):
            # In full rows, each column is simply every so-manyth cell.
            for field, source in pairs:
                for index, start in enumerate(next_free.tolist()):
                    field[start : start + added[0]] = source[index::width]
        else:
            order = columns.argsort(kind="stable")
            places = np.arange(len(order)) + np.repeat(next_free - (added.cumsum() - added), added)
            for field, source in pairs:
                field[places] = source[order]
        next_free += added
    return {
        index: Column.of(
            *(field[ends[index] - counts[index] : ends[index]] for field in fields)
        ).in_row_order()
        for index in np.flatnonzero(counts).tolist()
    }


def gather_all(parts: list[Part]) -> dict[int, Column]:
    """Empties the list."""
    counts = np.zeros(max((int(part.columns.max(initial=0)) + 1 for part in parts), default=0), np.intp)
    for part in parts:
        counts += np.bincount(part.columns, minlength=len(counts))
    parts.reverse()
    return gather_columns((parts.pop() for _ in range(len(parts))), counts)

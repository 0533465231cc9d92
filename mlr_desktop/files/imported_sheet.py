"""Builds a sheet from cells that come row by row, out of a file that gives no layout."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlr_desktop.workbook.axes import DEFAULT_COLUMN_WIDTH, Axis
from mlr_desktop.workbook.book import Workbook
from mlr_desktop.workbook.cells import Column, Floats, Indexes, Kind
from mlr_desktop.workbook.display import plain_text
from mlr_desktop.workbook.number_formats import format_value
from mlr_desktop.workbook.progress import Progress
from mlr_desktop.workbook.styles import Style

_SAMPLED_CELLS = 2_000
_WIDEST_COLUMN = 50
_FEW_COLUMNS = 200
_PADDING = 2


class Cells(NamedTuple):
    """Filled cells in row order. The last three arrays are as in a Column."""

    columns: NDArray[np.uint16]
    rows: NDArray[np.int32]
    kinds: NDArray[np.uint8]
    values: Floats
    styles: NDArray[np.int32]


def style_index(book: Workbook, format_code: str) -> int:
    style = Style(format_code)
    return 0 if style == book.styles[0] else book.styles.add(style)


def gather_columns(parts: Iterable[Cells], counts: Indexes) -> dict[int, Column]:
    """Deal the cells out to their columns. Knowing each column's count spares a second copy of them."""
    ends = counts.cumsum()
    next_free = ends - counts
    fields: list[np.ndarray] = [
        np.empty(counts.sum(), dtype) for dtype in (np.int32, np.uint8, np.float64, np.int32)
    ]
    for part in parts:
        if not len(part.rows):
            continue
        added = np.bincount(part.columns, minlength=len(counts))
        sources: list[np.ndarray] = [part.rows, part.kinds, part.values, part.styles]
        width = len(counts)
        if width <= _FEW_COLUMNS and (added == added[0]).all() and part.rows[-1] - part.rows[0] < added[0]:
            # In full rows, each column is simply every so-manyth cell.
            for field, source in zip(fields, sources, strict=True):
                for index, start in enumerate(next_free.tolist()):
                    field[start : start + added[0]] = source[index::width]
        else:
            order = part.columns.argsort(kind="stable")
            places = np.arange(len(order)) + np.repeat(next_free - (added.cumsum() - added), added)
            for field, source in zip(fields, sources, strict=True):
                field[places] = source.take(order)
        next_free += added
    return {
        index: Column.of(*(field[ends[index] - counts[index] : ends[index]] for field in fields))
        for index in np.flatnonzero(counts).tolist()
    }


def fitted_widths(book: Workbook, columns: dict[int, Column], progress: Progress) -> Axis:
    """Widths that fit a sample of the cells. Titles and footnotes, on rows of their own, spill over."""
    cells_in_row = np.zeros(max((column.rows[-1] + 1 for column in columns.values()), default=0), np.int16)
    for column in columns.values():
        progress(0)
        cells_in_row[column.rows] += 1
    fullest = int(cells_in_row.max(initial=0))
    in_table = cells_in_row >= max(fullest / 2, min(fullest, 2))
    widths = {}
    for done, (index, column) in enumerate(columns.items()):
        progress(done / len(columns))
        positions = np.flatnonzero(in_table[column.rows] | (column.kinds != Kind.TEXT.value))
        sample = column[_sample(positions, column.values[positions], _SAMPLED_CELLS // len(columns))]
        width = _longest_text(book, sample) + _PADDING
        if width > DEFAULT_COLUMN_WIDTH:
            widths[index] = min(width, _WIDEST_COLUMN)
    return Axis(DEFAULT_COLUMN_WIDTH).changed(list(widths), size=list(widths.values()))


def _sample(positions: Indexes, values: Floats, size: int) -> Indexes:
    """The first cells, some from all over, and the extremes, since a number too wide shows as ####."""
    if not len(positions):
        return positions
    spread = positions[:: len(positions) // min(size + 1, 30) + 1]
    return np.concatenate(
        [positions[:3], spread, positions[[int(values.argmin()), int(values.argmax()), -1]]]
    )


def _longest_text(book: Workbook, cells: Column) -> int:
    longest = 0
    for kind, stored, style in set(zip(*(field.tolist() for field in cells.fields[1:4]), strict=True)):
        if kind == Kind.NUMBER:
            text = format_value(stored, book.styles[style].number_format).text
        else:
            text = plain_text(book.value(kind, stored))
        longest = max(longest, *map(len, text.split("\n")))
    return longest

"""Knows a row that the user left out by what it holds, since sorting or pasting changes its number."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np

from mlr_desktop.analysis.entries import distinct_indexes
from mlr_desktop.analysis.messages import listed
from mlr_desktop.workbook.book import Workbook
from mlr_desktop.workbook.cells import Indexes, Kind
from mlr_desktop.workbook.display import plain_text
from mlr_desktop.workbook.ranges import Reference

_SEPARATOR = "\x1f"
_MOST_SEARCHES = 100
"""Each search reads whole columns."""


class Rows:
    """The rows of a model's ranges, on the sheet of the first. Row numbers are the sheet's own."""

    def __init__(self, book: Workbook, places: Iterable[Reference]) -> None:
        places = list(places)
        self._book, self._sheet, self._area = book, book.sheet(places[0].sheet), places[0].area
        self._columns = [
            at for place in places if place.sheet == places[0].sheet for at in place.area.columns
        ]

    def content(self, row: int) -> str:
        cells = (self._book.cell(self._sheet, row - 1, column) for column in self._columns)
        return _SEPARATOR.join(plain_text(cell.value) for cell in cells)

    def find_again(self, left_out: Sequence[tuple[int, str]]) -> tuple[tuple[int, ...], list[str]]:
        """From each row's number and former content: the rows to leave out now, and what to tell the user."""
        rows, moved, lost = set[int](), list[int](), list[int]()
        for row, content in left_out:
            if self._still_holds(row, content):
                rows.add(row)
            elif len(moved) + len(lost) < _MOST_SEARCHES and (found := self._only_row_with(content)):
                moved.append(found)
            else:
                lost.append(row)
        sentences = []
        if moved:
            what = "Rows that you left out have" if len(moved) > 1 else "A row that you left out has"
            sentences.append(f"{what} moved, so {_numbered(moved)} will be left out instead.")
        if lost:
            was, holds, it = ("were", "hold", "they") if len(lost) > 1 else ("was", "holds", "it")
            sentences.append(
                f"{_numbered(lost).capitalize()} {was} left out, but {holds} something else now, "
                f"so {it} would be used."
            )
        return tuple(sorted(rows.union(moved))), sentences

    def _still_holds(self, row: int, content: str) -> bool:
        """A column may have been inserted or deleted since."""
        before, now = content.split(_SEPARATOR), self.content(row).split(_SEPARATOR)
        fewer, more = sorted((before, now), key=len)
        return before == now if len(before) == len(now) else Counter(fewer) <= Counter(more)

    def _only_row_with(self, content: str) -> int | None:
        texts = zip(self._columns, content.split(_SEPARATOR), strict=False)
        matches = [rows for column, text in texts if len(rows := self._rows_with(column, text))]
        rows, counts = np.unique(np.concatenate(matches or [np.empty(0, np.intp)]), return_counts=True)
        rows = rows[counts == len(matches)] + 1
        return int(rows[0]) if len(rows) == 1 and self.content(int(rows[0])) == content else None

    def _rows_with(self, column: int, text: str) -> Indexes:
        cells = self._sheet.column(column).between(self._area.top, self._area.bottom)
        is_text = cells.kinds == Kind.TEXT.value
        indexes, _ = distinct_indexes(cells.values[is_text].astype(np.intp))
        same = is_text & np.isin(
            cells.values, [at for at in indexes.tolist() if self._book.texts[at] == text]
        )
        with suppress(ValueError):
            same |= (cells.kinds == Kind.NUMBER.value) & np.isclose(cells.values, float(text), 1e-14, 0)
        return cells.rows[same].astype(np.intp)


def _numbered(rows: list[int]) -> str:
    return f"row{'s' * (len(rows) > 1)} {listed(list(map(str, sorted(rows))))}"

"""Computes cells in the order that their inputs demand, without recursion."""

from collections.abc import Iterator

import numpy as np

from mlr_desktop.workbook.book import Workbook
from mlr_desktop.workbook.cells import Mask, Value
from mlr_desktop.workbook.progress import Progress
from mlr_desktop.workbook.ranges import Area

from .arrays import needs_array_formula, stretched
from .compiler import Compiler, Run, zero_for_blank
from .dependents import Cells, FormulaColumn, Place, arrays_among
from .functions import Functions
from .shapes import shapes_of
from .store import KNOWN, MARKED, PENDING, Address, Grid, Result, Store, Waiting
from .values import Marked

_CELLS_BETWEEN_REPORTS = 64


class Evaluation:
    """One pass over one snapshot. Cells keep their stored values unless they are scheduled."""

    def __init__(self, book: Workbook, columns: dict[Place, FormulaColumn], progress: Progress) -> None:
        self._book, self._columns, self._progress = book, columns, progress
        self._done, self._total = 0, 0
        self.store = Store(book, self._report)
        self._functions = Functions(self.store)
        self._compiled: dict[tuple[Place, int], Run] = {}
        self._scheduled: dict[Place, dict[int, int]] = {}
        """The shape in each row."""
        self._anchors: dict[Place, list[tuple[Area, Address]]] = {}

    def _report(self) -> None:
        self._progress(min(self._done / max(self._total, 1), 1.0))

    def run_of(self, place: Place, shape: int) -> Run:
        if (place, shape) not in self._compiled:
            self._report()
            compiler = Compiler(self.store, self._functions, self.store.sheets[place[0]], place[1])
            try:
                run = compiler.formula(shapes_of(self._book)[shape])
            except Marked as mark:
                run = _refusal(mark.reason)
            except RecursionError:
                run = _refusal("is too long")
            self._compiled[place, shape] = run
        return self._compiled[place, shape]

    def results(self, place: Place, row: int, shape: int) -> list[Value]:
        """What the formula puts in each cell that it fills, column after column."""
        try:
            result = self.run_of(place, shape)(row)
        except RecursionError:
            raise Marked("is too long") from None
        if area := self._columns[place].arrays.get(row):
            return self._spread(place, area, result)
        if isinstance(result, Grid):
            raise needs_array_formula()
        return [zero_for_blank(result)]

    def _spread(self, place: Place, area: Area, result: Result) -> list[Value]:
        grid = result if isinstance(result, Grid) else Grid([[zero_for_blank(result)]], 1, 1)
        column = self._columns[place]
        spills = "cm" in dict(self._book.formulas[column.formulas[column.rows.searchsorted(area.top)]].markup)
        if spills and (grid.height, grid.width) != (area.height, area.width):
            raise Marked("would spill into a different number of cells")
        if grid.height > area.height or grid.width > area.width:
            grid = grid.part(Area(0, 0, min(grid.height, area.height) - 1, min(grid.width, area.width) - 1))
        return [zero_for_blank(value) for value in stretched(grid, area.height, area.width)]

    def compute(self, chosen: dict[Place, Mask], refused: dict[Place, Mask]) -> Cells:
        """Compute the chosen formulas, and mark the refused ones among them. Returns the cells written."""
        written: dict[Place, list[np.ndarray]] = {}
        for place, mask in chosen.items():
            column = self._columns[place]
            self._scheduled[place] = dict(
                zip(column.rows[mask].tolist(), column.shapes[mask].tolist(), strict=True)
            )
            written.setdefault(place, []).append(column.rows[mask])
            for area in arrays_among(column, mask):
                for index in area.columns:
                    written.setdefault((place[0], index), []).append(np.arange(area.top, area.bottom + 1))
                    self._anchors.setdefault((place[0], index), []).append((area, (place, area.top)))
        cells: Cells = {
            place: np.unique(np.concatenate(rows)) if len(rows) > 1 else rows[0]
            for place, rows in written.items()
        }
        for place, rows in cells.items():
            self.store.column(place).set_pending(rows)
            self._total += len(rows)
        for place, mask in refused.items():
            for row in self._columns[place].rows[mask].tolist():
                self._finish(place, row, None)
        for place in chosen:
            self._compute_column(place)
        return cells

    def _compute_column(self, place: Place) -> None:
        """The usual case, a single number from inputs that are ready, takes the shortest path."""
        column, arrays = self.store.column(place), self._columns[place].arrays
        values, states, last_shape, run = column.values, column.states, -1, _refusal("")
        for row, shape in self._scheduled[place].items():
            if states[row] != PENDING:
                continue
            if shape != last_shape:
                last_shape, run = shape, self.run_of(place, shape)
            try:
                result = None if row in arrays else run(row)
            except (Waiting, Marked, RecursionError):
                result = None
            if result is None or isinstance(result, Grid):
                self._settle((place, row))
            else:
                values[row], states[row] = result, KNOWN  # type: ignore[assignment]
                self.count_cell()

    def count_cell(self) -> None:
        self._done += 1
        if not self._done % _CELLS_BETWEEN_REPORTS:
            self._report()

    def _settle(self, address: Address) -> None:
        """Compute a cell, after all that it waits for."""
        waiting: dict[Address, Iterator[Address]] = {address: iter(())}
        path = [address]
        while path:
            place, row = address = path[-1]
            needed = next(waiting[address], None)
            if needed and needed not in waiting:
                waiting[needed] = iter(())
                path.append(needed)
                continue
            try:
                # Needing a cell that is itself waiting is a circular reference.
                results = None if needed else self.results(place, row, self._scheduled[place][row])
            except Waiting as wait:
                waiting[address] = self._pending(wait.place, wait.top, wait.bottom)
                continue
            except Marked:
                results = None
            self._finish(place, row, results)
            del waiting[path.pop()]

    def _pending(self, place: Place, row: int, bottom: int) -> Iterator[Address]:
        states = self.store.column(place).states
        while (row := states.find(PENDING, row, bottom + 1)) >= 0:
            if row in self._scheduled.get(place, ()):
                yield place, row
            else:
                yield next(anchor for area, anchor in self._anchors[place] if area.top <= row <= area.bottom)

    def _finish(self, place: Place, row: int, results: list[Value] | None) -> None:
        self.count_cell()
        area = self._columns[place].arrays.get(row) or Area.cell(row, place[1])
        rows, height = slice(area.top, area.bottom + 1), area.height
        for offset, index in enumerate(area.columns):
            column = self.store.column((place[0], index))
            column.states[rows] = bytes([KNOWN if results else MARKED]) * height
            column.values[rows] = (
                results[offset * height : (offset + 1) * height] if results else [None] * height
            )


def _refusal(reason: str) -> Run:
    def run(row: int) -> Result:
        raise Marked(reason)

    return run

"""Functions that pick cells. They read only the cells that they need."""

from collections.abc import Callable

from mlr_desktop.workbook.cells import CellError, Value
from mlr_desktop.workbook.ranges import Area

from .matching import index_of, position_of
from .store import Block, Grid, Range, Result
from .values import NA, REF, VALUE, Marked


def _column(block: Block, index: int) -> Block:
    return block.part(Area(0, index, block.height - 1, index))


def _row(block: Block, index: int) -> Block:
    return block.part(Area(index, 0, index, block.width - 1))


def _vlookup(wanted: Value, table: Block, column: float, approximate: bool = True) -> Result:
    row = position_of(wanted, _column(table, 0).grid(), approximate)
    return VALUE if column < 1 else REF if int(column) > table.width else table.at(row, int(column) - 1)


def _hlookup(wanted: Value, table: Block, row: float, approximate: bool = True) -> Result:
    column = position_of(wanted, _row(table, 0).grid(), approximate)
    return VALUE if row < 1 else REF if int(row) > table.height else table.at(int(row) - 1, column)


def _match(wanted: Value, line: Block, order: float = 1.0) -> Result:
    return NA if min(line.height, line.width) > 1 else position_of(wanted, line.grid(), order) + 1.0


def _lookup(wanted: Value, line: Block, results: Block | None = None) -> Result:
    results = results or line
    if min(line.height, line.width) > 1 or (line.height, line.width) != (results.height, results.width):
        raise Marked("gives LOOKUP something other than two matching rows or columns")
    position = position_of(wanted, line.grid(), 1)
    return results.at(position, 0) if line.width == 1 else results.at(0, position)


def _xlookup(
    wanted: Value, line: Block, results: Block, missing: Value = NA, mode: float = 0, direction: float = 1
) -> Result:
    if isinstance(wanted, CellError):
        return wanted
    if wanted is None or mode not in (-1, 0, 1, 2) or direction not in (-1, 1):
        raise Marked("uses XLOOKUP with a blank value or a binary search")
    runs_down = line.width == 1 and line.height == results.height
    if not runs_down and (line.height, line.width) != (1, results.width):
        return VALUE
    index = index_of(line.grid())
    found = (
        index.nearest(wanted, below=mode < 0) if abs(mode) == 1 else index.equal(wanted, wildcards=mode == 2)
    )
    if not found:
        return missing
    return (_row if runs_down else _column)(results, found[0 if direction > 0 else -1])


def _index(table: Block, row: float, column: float | None = None) -> Result:
    if column is None:
        if min(table.height, table.width) > 1:
            raise Marked("gives INDEX a table but no column number")
        row, column = (0, row) if table.height == 1 else (row, 0)
    if row < 0 or column < 0:
        return VALUE
    if int(row) > table.height or int(column) > table.width:
        return REF
    rows = _row(table, int(row) - 1) if int(row) else table
    return _column(rows, int(column) - 1) if int(column) else rows


def as_range(block: Result) -> Range:
    if not isinstance(block, Range):
        raise Marked("has computed values where cells are needed")
    return block


def _offset(
    start: Block, rows: float, columns: float, height: float | None = None, width: float | None = None
) -> Result:
    height, width = start.height if height is None else height, start.width if width is None else width
    if height < 0 or width < 0:
        raise Marked("gives OFFSET a negative size")
    moved = as_range(start).part(Area(0, 0, int(height) - 1, int(width) - 1).moved(int(rows), int(columns)))
    return moved if moved.area.fits_grid and int(height) and int(width) else REF


def _row_numbers(block: Block) -> Result:
    area = as_range(block).area
    return Grid.of([row + 1.0 for row in range(area.top, area.bottom + 1)], area.height)


def _column_numbers(block: Block) -> Result:
    return Grid.of([column + 1.0 for column in as_range(block).area.columns], 1)


LOOKUPS: dict[str, Callable[..., Result]] = {
    "VLOOKUP": _vlookup,
    "HLOOKUP": _hlookup,
    "MATCH": _match,
    "LOOKUP": _lookup,
    "XLOOKUP": _xlookup,
    "INDEX": _index,
    "OFFSET": _offset,
    "ROW": _row_numbers,
    "COLUMN": _column_numbers,
    "ROWS": lambda block: float(block.height),
    "COLUMNS": lambda block: float(block.width),
}

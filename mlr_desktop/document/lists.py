"""Finds the list that a sort or a filter is meant for."""

from dataclasses import dataclass

from mlr_desktop.analysis.tables import Table, TableFinder
from mlr_desktop.analysis.totals import Totals
from mlr_desktop.workbook.book import Workbook
from mlr_desktop.workbook.navigation import Selection, current_region
from mlr_desktop.workbook.problems import Problem
from mlr_desktop.workbook.ranges import Area, Reference
from mlr_desktop.workbook.sheet import Sheet
from mlr_desktop.workbook.spellings import Conventions


@dataclass(frozen=True)
class DataList:
    area: Area
    """With its header, but without the totals that close it."""
    has_header: bool
    names: dict[int, str]
    """What its first row says, by column."""
    subtotal_row: int | None

    def rows_to_sort(self, sheet: Sheet, *, has_header: bool) -> Area:
        if self.subtotal_row is not None:
            raise Problem(
                f"Row {self.subtotal_row + 1} is a subtotal, which sorting would mix in with the data. "
                "Select the rows of one group, and sort those.",
                Reference(sheet.name, self.area._replace(top=self.subtotal_row, bottom=self.subtotal_row)),
            )
        return self.area._replace(top=min(self.area.top + has_header, self.area.bottom))


def _table_of(finder: TableFinder, selection: Selection) -> Table | None:
    """A selected block is taken as it is. One cell, row or column stands for the table around it."""
    sheet, selected = finder.sheet, selection.active_area
    inside = selected.intersection(sheet.used_area or selected) or selected
    row, column = max(selection.cursor[0], inside.top), selection.cursor[1]
    table = finder.table_at(row, column)
    for found in sheet.filters:
        if found.area.holds(row, column):
            bottom = found.area.bottom
            if found is sheet.filter:
                bottom = max(bottom, current_region(sheet, bottom, column).bottom)
            table = Table(
                found.area.top, found.area._replace(top=min(found.area.top + 1, bottom), bottom=bottom)
            )
    if inside.width == 1 or inside.height == 1:
        return table
    if table and table.header is not None and inside.top <= table.header < inside.bottom:
        return Table(table.header, inside._replace(top=table.header + 1))
    return Table(None, inside)


def list_at(book: Workbook, sheet: Sheet, selection: Selection, conventions: Conventions) -> DataList:
    finder = TableFinder(book, sheet)
    table = _table_of(finder, selection)
    if table is None or sheet.used_area is None:
        raise Problem("There is no list here. Click a cell in your data, and try again.")
    totals, bottom = Totals(book, sheet, table.data, conventions).rows().tolist(), table.data.bottom
    while totals and totals[-1] == bottom > table.data.top:
        bottom = totals.pop() - 1
    area = table.area._replace(bottom=bottom)
    names = {column: finder.label(area.top, column) for column in area.columns}
    return DataList(area, table.header is not None, names, totals[0] if totals else None)

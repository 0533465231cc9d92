"""Tables and charts that came with a file, with what else is known of them."""

from dataclasses import dataclass, field
from typing import NamedTuple

from mlr_desktop.workbook.drawings import Placeholder
from mlr_desktop.workbook.sheet import ExcelTable


class Shade(NamedTuple):
    """What a table style gives to cells that have no format of their own. Colours are RRGGBB."""

    fill: str | None = None
    ink: str | None = None
    bold: bool = False


class TableLook(NamedTuple):
    header: Shade = Shade()
    odd_rows: Shade = Shade()
    even_rows: Shade = Shade()
    totals: Shade = Shade()


@dataclass(frozen=True)
class StyledTable(ExcelTable):
    look: TableLook = field(default_factory=TableLook)


@dataclass(frozen=True)
class UndrawnCharts(Placeholder):
    """A chart that is not drawn, or a group with charts in it."""

    sheets: frozenset[str] = field(default=frozenset(), compare=False)
    """The sheets that it read when the file was opened."""

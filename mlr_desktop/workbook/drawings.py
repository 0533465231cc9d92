"""What floats above the cells. One chart description serves the screen and the saved file."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from mlr_desktop.workbook.ranges import Reference

ChartKind = Literal["scatter", "line", "area", "column", "bar", "pie"]
Follows = Literal["size", "position", "nothing"]


@dataclass(frozen=True)
class ChartData:
    """Values that come from cells. `stored` serves when there is no usable reference."""

    reference: Reference | None = None
    stored: tuple[float | str | None, ...] = ()


@dataclass(frozen=True)
class Series:
    name: str
    x: ChartData
    """The X values of a scatter chart, or the categories of any other."""
    y: ChartData
    color: str
    """RRGGBB."""
    marker: Literal["circle", "diamond"] | None = "circle"
    line: bool = False
    kind: ChartKind = "scatter"


@dataclass(frozen=True)
class ChartAxis:
    title: str = ""
    minimum: float | None = None
    maximum: float | None = None
    number_format: str = "General"


@dataclass(frozen=True)
class Chart:
    title: str
    series: tuple[Series, ...]
    x_axis: ChartAxis = ChartAxis()
    """The category axis when the chart has one, even in a bar chart, where it runs upwards."""
    y_axis: ChartAxis = ChartAxis()
    legend: Literal["right", "bottom"] | None = None
    stacking: Literal["stacked", "percent"] | None = None
    first_bar_on_top: bool = True


@dataclass(frozen=True)
class Picture:
    data: bytes
    name: str


@dataclass(frozen=True)
class Placeholder:
    """An object that is kept in the file but not drawn. The label says what it is."""

    label: str
    text: str = ""


class Corner(NamedTuple):
    """A point on the sheet: a cell, and pixels (at 96 to the inch) from its top left."""

    row: int
    column: int
    x: float = 0
    y: float = 0


@dataclass(frozen=True)
class Drawing:
    content: Chart | Picture | Placeholder
    start: Corner
    end: Corner
    """For a drawing of fixed size, this is the starting cell with larger offsets."""
    in_file: bool = False
    """Whether it came with the workbook, and so needs no writing."""
    follows: Follows = "position"
    """How much of it changes when rows and columns are inserted or deleted."""
    anchor: int | None = None
    """Which of the file's drawings on this sheet it is."""

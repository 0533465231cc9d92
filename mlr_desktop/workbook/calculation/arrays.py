"""Applies a function of single values to whole arrays, where Excel would."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import Any

from mlr_desktop.workbook.cells import Value

from .store import Block, Grid, Range, Result, check_array_size
from .values import Failed, Marked

_BATCH = 4096


class Arrays(IntEnum):
    """How readily a formula works through arrays."""

    CONSTANTS = 0
    """An ordinary cell. Given a range for a single value, Excel would pick the cell in the formula's row."""
    RANGES = 1
    """Inside SUMPRODUCT, where ranges are worked through, though not by IF and its kin."""
    ALWAYS = 2


def needs_array_formula() -> Marked:
    return Marked("has several cells where one value belongs, so it would spill or need an array formula")


def single(result: Result) -> Value:
    if not isinstance(result, Block):
        return result
    if result.height > 1 or result.width > 1:
        raise needs_array_formula()
    return result.at(0, 0)


def narrowed(result: Result, arrays: Arrays) -> Value | Grid:
    """One value, or an array of them where that is allowed."""
    if not isinstance(result, Block):
        return result
    if result.height == result.width == 1 or (isinstance(result, Range) and not arrays):
        return single(result)
    return result.grid()


def stretched(grid: Grid, height: int, width: int) -> list[Value]:
    """The values column after column, with a lone row or column repeated to fill the size."""
    if grid.height not in (1, height) or grid.width not in (1, width):
        raise Marked("combines arrays of different sizes")
    check_array_size(height, width)
    values = grid.padded()
    if grid.height < height:
        values = [value for value in values for _ in range(height)]
    return values * (width // grid.width)


def each(
    apply: Callable[[Sequence[Any]], Result],
    arguments: list[Any],
    lifted: list[int],
    pause: Callable[[], None],
) -> Grid:
    """The results for each element of the arguments at the `lifted` positions."""
    height, width = max(arguments[at].height for at in lifted), max(arguments[at].width for at in lifted)
    lists = [stretched(arguments[at], height, width) for at in lifted]
    results: list[Value] = []
    for elements in zip(*lists, strict=True):
        if not len(results) % _BATCH:
            pause()
        for at, element in zip(lifted, elements, strict=True):
            arguments[at] = element
        try:
            results.append(single(apply(arguments)))
        except Failed as failure:
            results.append(failure.error)
    return Grid.of(results, height)

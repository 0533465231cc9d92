"""The sizes, visibility and default styles of a sheet's rows, or of its columns."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mlr_desktop.workbook.cells import Indexes

LINE = np.dtype([("size", "f8"), ("fixed", "?"), ("hidden", "?"), ("style", "i4"), ("markup", "i4")])
"""A row or column. Size 0 means the default, and a size that is not `fixed` follows the content.

`markup` stands for what else the file said about it.
"""

PIXELS_PER_POINT = 96 / 72
PIXELS_PER_DIGIT = 7
DEFAULT_ROW_HEIGHT = 15.0
DEFAULT_COLUMN_WIDTH = 9.140625


@dataclass(frozen=True, eq=False)
class Axis:
    """Heights are in points. Widths are in digits of the default font, padding included, as in xlsx."""

    default_size: float
    indexes: NDArray[np.int32] = field(default_factory=lambda: np.empty(0, np.int32))
    lines: np.ndarray = field(default_factory=lambda: np.empty(0, LINE))

    @property
    def hidden(self) -> NDArray[np.int32]:
        return self.indexes[self.lines["hidden"]]

    def at(self, indexes: Indexes) -> np.ndarray:
        """The lines at the given indexes, with a default one wherever none is stored."""
        found = np.zeros(len(indexes), LINE)
        if len(self.indexes):
            positions = self.indexes.searchsorted(indexes.astype(np.int32)).clip(max=len(self.indexes) - 1)
            stored = self.indexes[positions] == indexes
            found[stored] = self.lines[positions[stored]]
        return found

    def size_of(self, index: int) -> float:
        return float(self.at(np.array([index]))["size"][0]) or self.default_size

    def changed(self, indexes: ArrayLike, **settings: ArrayLike) -> "Axis":
        """A copy with new values for some of LINE's fields, at the given indexes."""
        chosen = np.asarray(indexes, np.int32)
        merged = np.union1d(self.indexes, chosen)
        lines = self.at(merged)
        for name, values in settings.items():
            lines[name][merged.searchsorted(chosen)] = values
        return replace(self, indexes=merged, lines=lines)

"""What the user asks for. The dialog and the command line build the same request."""

from dataclasses import dataclass, field
from typing import NamedTuple

from mlr_desktop.workbook.spellings import Conventions

SKIP = "skip"
ANY_CURRENCY = "any"


class Answer(NamedTuple):
    """The user's reply to a question about one column."""

    column: str
    subject: str
    """The entry in question, or "currency" or "percent"."""
    meaning: str


@dataclass(frozen=True)
class DataOptions:
    """How to read the chosen columns."""

    sheet: str | None = None
    """Where references without a sheet point. None means the first visible sheet with data."""
    labels: bool | None = None
    """Whether the ranges start with names. None works it out."""
    include_filtered: bool = False
    conventions: Conventions = field(default_factory=Conventions)
    categorical: tuple[str, ...] = ()
    answers: tuple[Answer, ...] = ()


@dataclass(frozen=True)
class RegressionRequest:
    y: str
    """A header, a defined name or a range."""
    x: tuple[str, ...]
    data: DataOptions = DataOptions()
    constant_is_zero: bool = False
    confidence: float = 95.0
    residuals: bool = False
    standardized_residuals: bool = False
    residual_plots: bool = False
    line_fit_plots: bool = False
    normal_probability_plots: bool = False

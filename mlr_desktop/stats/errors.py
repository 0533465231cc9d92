"""The jobs that cannot be done. A statistic that is merely undefined is NaN instead."""


class ImpossibleFitError(Exception):
    """The data does not allow what was asked."""


class ConstantResponseError(ImpossibleFitError):
    """A logistic response has only one of its two values."""


class ConvergenceError(ImpossibleFitError):
    """An iterative fit did not settle."""


class SeparationError(ImpossibleFitError):
    """These columns of x foretell the outcome of all rows (`complete`) or some, so no estimate is finite."""

    def __init__(self, columns: tuple[int, ...], complete: bool) -> None:
        super().__init__(columns, complete)
        self.columns = columns
        self.complete = complete


class TooFewRowsError(ImpossibleFitError):
    """The model that a search starts from leaves no residual degrees of freedom."""


class TooManyTermsError(ImpossibleFitError):
    """There are more candidates than an exhaustive search can take."""

    def __init__(self, count: int, limit: int) -> None:
        super().__init__(count, limit)
        self.count = count
        self.limit = limit

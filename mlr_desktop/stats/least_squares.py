"""Ordinary least squares: the one fit from which every statistic derives."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from mlr_desktop.stats.arrays import Floats, restore_scale
from mlr_desktop.stats.collinearity import Alias, select_columns
from mlr_desktop.stats.exactness import is_constant, is_exact
from mlr_desktop.stats.gram_solver import solve_by_gram
from mlr_desktop.stats.precise_solver import solve_precisely
from mlr_desktop.stats.problem import Problem, Solution, pose_problem

__all__ = ["Alias", "LeastSquaresFit", "fit_least_squares"]

_EPSILON = math.ulp(1.0)


@dataclass(frozen=True)
class LeastSquaresFit:
    """A fitted model. Whatever is undefined is NaN.

    Attributes
    ----------
    kept, aliases
        The columns of x that are in the model, and those that only repeat earlier ones.
    coefficients, standard_errors
        The intercept first, when there is one, then the kept columns.
    ss_regression, ss_total
        Taken about the mean with an intercept, and about zero without.
    exact
        The residuals were no more than the rounding of the inputs, and have been set to zero.
    inverse_factor
        The upper triangular W with W @ W.T = inverse(X.T @ X), in the order of the coefficients.
    """

    n: int
    intercept: bool
    kept: tuple[int, ...]
    aliases: tuple[Alias, ...]
    coefficients: Floats
    standard_errors: Floats
    fitted: Floats
    residuals: Floats
    ss_regression: float
    ss_residual: float
    ss_total: float
    df_regression: int
    df_residual: int
    df_total: int
    exact: bool
    inverse_factor: Floats

    @property
    def ms_regression(self) -> float:
        return _ratio(self.ss_regression, self.df_regression)

    @property
    def ms_residual(self) -> float:
        return _ratio(self.ss_residual, self.df_residual)

    @property
    def residual_sd(self) -> float:
        # Not from the mean square, which underflows sooner.
        return _ratio(math.sqrt(self.ss_residual), math.sqrt(self.df_residual))

    @property
    def r_squared(self) -> float:
        return _ratio(self.ss_regression, self.ss_total)

    @property
    def adjusted_r_squared(self) -> float:
        return 1 - _ratio(self.ss_residual, self.ss_total) * _ratio(self.df_total, self.df_residual)

    @property
    def f(self) -> float:
        return _ratio(self.ss_regression, self.ss_residual) * _ratio(self.df_residual, self.df_regression)


def fit_least_squares(
    x: Floats, y: Floats, *, intercept: bool, checkpoint: Callable[[], None] = lambda: None
) -> LeastSquaresFit:
    """Regress y on the columns of x, leaving out each column that repeats earlier ones.

    Parameters
    ----------
    x, y
        Finite values of shape (n, k) and (n,), without a column of ones. Neither is modified.
    checkpoint
        Called between blocks of rows. It may raise to cancel the fit.

    Raises
    ------
    OverflowError
        If a result is too large or too small for double precision.
    """
    problem = pose_problem(x, y, intercept, checkpoint)
    if solution := _solve_quickly(problem):
        return _summarise(problem, solution, aliases=())
    kept, triangle, aliases = select_columns(problem)
    problem = replace(problem, columns=kept)
    # What remains after a dummy trap is usually well conditioned.
    solution = _solve_quickly(problem) if aliases else None
    return _summarise(problem, solution or solve_precisely(problem, triangle), aliases)


def _solve_quickly(problem: Problem) -> Solution | None:
    return solve_by_gram(problem) if not problem.is_small and 0 < problem.width < problem.n else None


def _summarise(problem: Problem, solution: Solution, aliases: tuple[Alias, ...]) -> LeastSquaresFit:
    """Derive the statistics in scaled units, where nothing overflows, then restore the user's units."""
    response = problem.response.high
    coefficients = solution.coefficients
    deviations = _deviations(problem)
    constant = is_constant(problem, deviations)
    if constant:
        deviations = np.zeros(problem.n)
        coefficients = np.zeros(problem.width)
        coefficients[: problem.intercept] = response[0]
    exact = constant or is_exact(problem, solution)
    residuals = np.zeros(problem.n) if exact else solution.residuals

    df_residual = problem.n - problem.width
    ss_residual = _sum_of_squares(residuals)
    # Summed directly, because total minus residual cancels when the fit is poor.
    ss_regression = _sum_of_squares(deviations - residuals) if problem.columns else 0.0
    residual_sd = math.sqrt(_ratio(ss_residual, df_residual))
    standard_errors = residual_sd * np.linalg.norm(solution.inverse_factor, axis=1)

    y_exponent, x_exponents = problem.response_exponent, problem.design_exponents
    sums = np.array([ss_regression, ss_residual, ss_regression + ss_residual])
    # An effect that is only rounding may underflow, but the residual sum is a divisor and may not.
    sums = restore_scale(sums, 2 * y_exponent, negligible=_EPSILON * ss_residual)
    return LeastSquaresFit(
        n=problem.n,
        intercept=problem.intercept,
        kept=problem.columns,
        aliases=aliases,
        coefficients=restore_scale(coefficients, y_exponent - x_exponents, negligible=_EPSILON),
        standard_errors=restore_scale(standard_errors, y_exponent - x_exponents),
        fitted=np.ldexp(response - residuals, y_exponent),
        residuals=np.ldexp(residuals, y_exponent),
        ss_regression=float(sums[0]),
        ss_residual=float(sums[1]),
        ss_total=float(sums[2]),
        df_regression=len(problem.columns),
        df_residual=df_residual,
        df_total=problem.n - problem.intercept,
        exact=exact,
        inverse_factor=restore_scale(solution.inverse_factor, -x_exponents[:, None], negligible=_EPSILON),
    )


def _deviations(problem: Problem) -> Floats:
    """The response about its mean, or about zero without an intercept."""
    response, corrections = problem.response
    if not problem.intercept:
        return response
    deviations = (response - response.mean()) + corrections
    # The first mean was rounded, which matters beside a small spread.
    return deviations - deviations.mean()


def _sum_of_squares(values: Floats) -> float:
    return float(np.square(values).sum())


def _ratio(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else math.nan

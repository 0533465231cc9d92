"""Tests, confidence limits and residual measures of a fit. Whatever is undefined is NaN."""

import math

import numpy as np

from mlr_desktop.stats.arrays import Floats
from mlr_desktop.stats.distributions import f_upper_tail, t_critical, t_two_tailed
from mlr_desktop.stats.least_squares import LeastSquaresFit


def t_statistics(fit: LeastSquaresFit) -> Floats:
    return fit.coefficients / _errors_for_inference(fit)


def p_values(fit: LeastSquaresFit) -> Floats:
    """Two-sided, for each coefficient against zero."""
    return t_two_tailed(t_statistics(fit), fit.df_residual)


def confidence_limits(fit: LeastSquaresFit, level: float) -> tuple[Floats, Floats]:
    """The lower and upper limits of the coefficients, for a level such as 0.95."""
    if not 0 < level < 1:
        raise ValueError(f"the confidence level must be between 0 and 1, not {level}")
    with np.errstate(over="ignore"):
        margins = t_critical(level, fit.df_residual) * _errors_for_inference(fit)
        limits = fit.coefficients - margins, fit.coefficients + margins
    if np.isinf(limits).any():
        raise OverflowError("a confidence limit is too large for double precision")
    return limits


def f_p_value(fit: LeastSquaresFit) -> float:
    """Excel's Significance F."""
    return f_upper_tail(fit.f, fit.df_regression, fit.df_residual)


def standard_residuals(fit: LeastSquaresFit) -> Floats:
    """As the ToolPak defines them: e / sqrt(SSE / (n - 1)), with no allowance for leverage."""
    if fit.exact or fit.n == 1:
        return np.full(fit.n, np.nan)
    return fit.residuals / math.sqrt(fit.ss_residual) * math.sqrt(fit.n - 1)


def percentiles(n: int) -> Floats:
    """The ToolPak's plotting positions for n sorted values: 100 (i - 0.5) / n."""
    return 100 * (np.arange(n, dtype=np.float64) + 0.5) / n


def _errors_for_inference(fit: LeastSquaresFit) -> Floats:
    # An exact fit says nothing about the noise, so its zero errors support no test.
    return np.full_like(fit.standard_errors, np.nan) if fit.exact else fit.standard_errors

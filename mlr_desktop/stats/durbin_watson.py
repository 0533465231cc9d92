"""The Durbin-Watson test for residuals that follow their neighbours in time."""

import math
from dataclasses import dataclass

import numpy as np

from mlr_desktop.stats.arrays import Checkpoint, Flags, Floats, Integers, carry_on, ratio
from mlr_desktop.stats.basis import orthonormal_basis, project_out
from mlr_desktop.stats.distributions import beta_cdf
from mlr_desktop.stats.least_squares import LeastSquaresFit
from mlr_desktop.stats.time_order import time_order

MAX_EXACT_ROWS = 2000

_LOG_STEP = 0.02
_INTEGRAL_NOISE = 1e-13


@dataclass(frozen=True)
class DurbinWatson:
    """`p_positive` is P(D <= statistic); its complement tests for negative autocorrelation."""

    statistic: float
    p_positive: float
    approximate: bool


def durbin_watson(
    fit: LeastSquaresFit,
    *,
    order: Integers | None = None,
    groups: Integers | None = None,
    checkpoint: Checkpoint = carry_on,
) -> DurbinWatson:
    """`order` lists the rows from earliest to latest. Rows of different `groups` are never neighbours."""
    rows, earlier = time_order(fit.n, order, groups)
    linked = earlier[1:] > 0
    approximate = fit.n > MAX_EXACT_ROWS
    if fit.exact or not linked.any():
        return DurbinWatson(math.nan, math.nan, approximate)
    statistic = float(
        np.square(np.diff(fit.weighted_residuals[rows] / math.sqrt(fit.ss_residual))[linked]).sum()
    )
    if fit.df_residual < 2:
        return DurbinWatson(statistic, math.nan, approximate)
    basis = orthonormal_basis(fit)
    if order is not None or groups is not None:
        basis = basis[rows]
    checkpoint()
    p = _beta_p(statistic, basis, linked) if approximate else _exact_p(statistic, basis, linked)
    return DurbinWatson(statistic, p, approximate)


def _differences(values: Floats, linked: Flags) -> Floats:
    steps = np.diff(values, axis=0)
    steps[~linked] = 0.0
    return steps


def _exact_p(statistic: float, basis: Floats, linked: Flags) -> float:
    """D <= d when the quadratic form M (A - d I) M is at most zero, where e'Ae sums squared differences."""
    maker = np.eye(len(basis)) - basis @ basis.T
    form = -np.diff(np.pad(_differences(maker, linked), ((1, 1), (0, 0))), axis=0) - statistic * maker
    eigenvalues = np.linalg.eigvalsh(project_out(basis, form))
    return _imhof(eigenvalues[np.abs(eigenvalues) > _INTEGRAL_NOISE])


def _imhof(eigenvalues: Floats) -> float:
    """P(sum of eigenvalue * chi-square <= 0). Over log u, the trapezoid rule converges geometrically."""
    if not eigenvalues.size:
        return math.nan
    eigenvalues = eigenvalues / np.linalg.norm(eigenvalues)
    integral = 0.0
    for log_u in np.split(_LOG_STEP * np.arange(-2000, 3500), 55):
        scaled = np.outer(np.exp(log_u), eigenvalues)
        envelope = np.exp(-np.log1p(np.square(scaled)).sum(axis=1) / 4)
        integral += float(np.sin(np.arctan(scaled).sum(axis=1) / 2) @ envelope)
        if envelope[-1] < math.ulp(1.0):
            break
    p = 0.5 - _LOG_STEP * integral / math.pi
    return 0.0 if p < _INTEGRAL_NOISE else min(p, 1.0)


def _beta_p(statistic: float, basis: Floats, linked: Flags) -> float:
    """A beta distribution on 0 to 4 with the exact mean and variance, from the traces of MA and MAMA."""
    df = len(basis) - basis.shape[1]
    steps = _differences(basis, linked)
    gram = steps.T @ steps
    trace = 2 * linked.sum() - np.trace(gram)
    trace_aa = 4 * linked.sum() + 2 * (linked[1:] & linked[:-1]).sum()
    squares_aq = 2 * np.trace(gram) - 2 * np.einsum("ij,ij->", steps[1:], steps[:-1])
    trace_of_square = trace_aa - 2 * squares_aq + np.square(gram).sum()
    mean = trace / df
    variance = 2 * (trace_of_square - trace * mean) / (df * (df + 2))
    size = ratio(mean * (4 - mean), variance) - 1
    return beta_cdf(statistic / 4, size * mean / 4, size * (1 - mean / 4))

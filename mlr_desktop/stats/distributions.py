"""Tail areas and critical values. They are NaN for a NaN statistic or no degrees of freedom."""

from types import ModuleType

import numpy as np

from mlr_desktop.stats.arrays import Floats

# With dozens of predictors, scipy's F tail loses digits near 1e-250 and then drops to zero.
_FAR_TAIL = 1e-200


def t_two_tailed(t: Floats, df: int) -> Floats:
    return 2 * _special().stdtr(df, -np.abs(t))


def t_critical(level: float, df: int) -> float:
    """The t with the share `level` of the distribution between -t and t."""
    # From the lower tail, where a level close to 1 keeps its digits.
    return -float(_special().stdtrit(df, (1 - level) / 2))


def f_upper_tail(f: float, df_numerator: int, df_denominator: int) -> float:
    tail = float(_special().fdtrc(df_numerator, df_denominator, f))
    return _far_f_tail(f, df_numerator, df_denominator) if tail < _FAR_TAIL else tail


def _far_f_tail(f: float, df_numerator: int, df_denominator: int) -> float:
    """The tail is the incomplete beta I_x(a, b). Step b up from 1/2 or 1, finding each gain in logarithms."""
    odds = f * df_numerator / df_denominator  # (1 - x) / x
    first_df = 2 - df_numerator % 2
    a, b = df_denominator / 2, np.arange(first_df, df_numerator, 2) / 2
    log_gains = -a * np.log1p(odds) - b * np.log1p(1 / odds) - np.log(b) - _special().betaln(a, b)
    first_tail = _special().fdtrc(first_df, df_denominator, odds * df_denominator / first_df)
    return float(first_tail + np.exp(log_gains).sum())


def _special() -> ModuleType:
    # Imported on first use, because it would double the time that the program takes to start.
    import scipy.special

    return scipy.special

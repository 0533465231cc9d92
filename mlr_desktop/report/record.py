"""A result as the plain values that the command line prints as JSON."""

from typing import Any

from mlr_desktop.analysis.regression import RegressionResult
from mlr_desktop.stats.inference import standard_residuals


def regression_record(result: RegressionResult) -> dict[str, Any]:
    """Arrays stay arrays, and NaN stands for null."""
    fit, request = result.fit, result.request
    lower, upper = result.limits(request.confidence)
    record: dict[str, Any] = {
        "n": fit.n,
        "dropped_rows": result.data.dropped_rows + 1,
        "aliased": result.aliased,
        "coefficients": {
            "names": result.coefficient_names,
            "estimate": fit.coefficients,
            "se": fit.standard_errors,
            "t": result.t,
            "p": result.p,
            "ci_lower": lower,
            "ci_upper": upper,
        },
        "fit": {
            "r_squared": fit.r_squared,
            "adj_r_squared": fit.adjusted_r_squared,
            "residual_sd": fit.residual_sd,
            "df_regression": fit.df_regression,
            "df_residual": fit.df_residual,
            "ss_regression": fit.ss_regression,
            "ss_residual": fit.ss_residual,
            "ss_total": fit.ss_total,
            "f": fit.f,
            "f_p": result.f_p,
        },
        "notes": [note.text for note in result.notes],
    }
    if request.residuals or request.standardized_residuals:
        record["residual_output"] = {
            "row": result.data.rows + 1,
            "predicted": fit.fitted,
            "residual": fit.residuals,
        }
    if request.standardized_residuals:
        record["residual_output"]["standard_residual"] = standard_residuals(fit)
    return record

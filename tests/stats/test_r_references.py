"""Agreement with R's lm on the cases in tests/data/reference that are plain least squares."""

import csv
import itertools
import json
import re

import numpy as np
import pytest

from mlr_desktop.stats.inference import confidence_limits, f_p_value, p_values, t_statistics
from mlr_desktop.stats.least_squares import fit_least_squares
from tests.support import DATA

CASES = [
    "airquality_missing",
    "birthwt_categorical",
    "cars_simple",
    "freeny_newey_west",
    "mtcars_aliased",
    "mtcars_factor_interaction",
    "mtcars_ols",
    "stackloss_second_order",
    "toothgrowth_interaction",
    "trees_log",
    "trees_no_intercept",
]


def term_columns(term, rows, factors):
    """The design columns of one term, under R's names. An empty cell gives NaN."""
    if ":" in term:
        left, right = (term_columns(part, rows, factors) for part in term.split(":"))
        return {f"{a}:{b}": left[a] * right[b] for a, b in itertools.product(left, right)}
    if term in factors:
        levels = np.array([row[term] for row in rows])
        return {f"{term}[{level}]": 1.0 * (levels == level) for level in factors[term][1:]}
    log, variable, square = re.fullmatch(r"(log\()?(.+?)\)?(\^2)?", term).groups()
    values = np.array([float(row[variable] or "nan") for row in rows])
    return {term: np.log(values) if log else values**2 if square else values}


def close_to(expected):
    return pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize("name", CASES)
def test_agrees_with_r(name):
    case = json.loads((DATA / "reference" / f"{name}.json").read_text())
    rows = list(csv.DictReader((DATA / "reference" / case["data"]).read_text().splitlines()))
    columns = {}
    for term in [case["response"], *case["terms"]]:
        columns |= term_columns(term, rows, case["categorical"])
    table = np.column_stack(list(columns.values()))
    complete = np.flatnonzero(~np.isnan(table).any(axis=1))
    names = list(columns)[1:]

    fit = fit_least_squares(table[complete, 1:], table[complete, 0], intercept=case["options"]["intercept"])

    expected = case["expected"]
    assert fit.n == expected["n"]
    assert [names[alias.column] for alias in fit.aliases] == expected.get("aliased", [])

    coefficients = expected["coefficients"]
    lower, upper = confidence_limits(fit, case["options"]["confidence"])
    assert [names[column] for column in fit.kept] == coefficients["names"][fit.intercept :]
    assert fit.coefficients == close_to(coefficients["estimate"])
    assert fit.standard_errors == close_to(coefficients["se"])
    assert t_statistics(fit) == close_to(coefficients["t"])
    assert p_values(fit) == close_to(coefficients["p"])
    assert lower == close_to(coefficients["ci_lower"])
    assert upper == close_to(coefficients["ci_upper"])

    summary = expected["fit"]
    assert (fit.df_regression, fit.df_residual) == (summary["df_regression"], summary["df_residual"])
    for statistic in ["r_squared", "residual_sd", "ss_regression", "ss_residual", "ss_total", "f"]:
        assert getattr(fit, statistic) == close_to(summary[statistic]), statistic
    assert fit.adjusted_r_squared == close_to(summary["adj_r_squared"])
    assert f_p_value(fit) == close_to(summary["f_p"])

    observations = expected["observations"]
    positions = np.searchsorted(complete + 1, observations["row"])
    assert fit.fitted[positions] == close_to(observations["fitted"])
    assert fit.residuals[positions] == close_to(observations["residual"])

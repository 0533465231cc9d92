"""The same job as a Python user would do it fastest: pandas_job.py INPUT [OUTPUT].

The summary goes to a separate file, since adding it to the workbook would take several times as long.
"""

import sys

import pandas
import statsmodels.api

source = sys.argv[1]
table = pandas.read_csv(source) if source.endswith(".csv") else pandas.read_excel(source, engine="calamine")
fit = statsmodels.api.OLS(table.iloc[:, 0], statsmodels.api.add_constant(table.iloc[:, 1:])).fit()
summary = pandas.DataFrame({"estimate": fit.params, "se": fit.bse, "t": fit.tvalues, "p": fit.pvalues})
if sys.argv[2:]:
    summary.to_excel(sys.argv[2])

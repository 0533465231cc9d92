"""What each statistic means, for showing when the pointer rests on it."""

import re

from mlr_desktop.workbook.book import Workbook
from mlr_desktop.workbook.cells import Kind
from mlr_desktop.workbook.sheet import Sheet

# Each key is a pattern for a whole label.
_MEANINGS = {
    "Multiple R": "The correlation between Y and the model's predictions: 0 is none, 1 is perfect.",
    "R Square( after)?": "The share of the variation in Y that the model explains, from 0 to 1.",
    r"Adj(usted|\.) R Square": (
        "R Square less what extra X would add by luck alone. Use it to compare models of different size."
    ),
    "Predicted R Square": (
        "R Square when each row is predicted from the others. Far below R Square means overfitting."
    ),
    "R Square added": "How much more of the variation is explained with these terms than without.",
    "R Square to detect": "The true strength of the link that the power and sample sizes assume.",
    "(McFadden|Nagelkerke) R Square": (
        "How much better the model is than giving every row the same chance, from 0 to 1."
    ),
    "Standard Error": (
        "The typical size of the error: of a prediction for the model as a whole, or of this estimate."
    ),
    "Observations|Rows|Count": "How many rows were used.",
    "Observation": "The row's number among those used. Sheet Row gives its place in the data.",
    "Sheet [Rr]ow": "The row's own number on the data sheet.",
    "(Sequential |Type II )?ANOVA.*": (
        "Splits the variation in Y into what the model explains and what it leaves."
    ),
    "Regression": "The part of the variation that the model explains.",
    "Residual": "What the model leaves unexplained. For one row, it is actual less predicted.",
    "Total": "All the variation in Y.",
    "df": "Degrees of freedom: how many independent pieces of information lie behind the figure.",
    "SS": "Sum of squares: an amount of variation, as squared differences added up.",
    "MS": "Mean square: the sum of squares per degree of freedom.",
    "F|Incremental F": (
        "Explained variation against unexplained. Near 1 is what luck gives; larger is more evidence."
    ),
    "Significance F": (
        "How often luck alone would fit this well if no X mattered. Below 0.05 is usually called clear."
    ),
    "Coefficients": (
        "How much higher Y tends to be when this X is one unit higher and the others stay the same."
    ),
    "Intercept": "The prediction when every number is zero and every category is at its baseline.",
    "[tz] Stat": (
        "The coefficient divided by its standard error. Beyond about 2, either way, it is clearly not zero."
    ),
    "P-value|P, .*": (
        "How often luck alone would give a result this strong. Below 0.05 is usually called clear. "
        "A large value does not show that there is no effect."
    ),
    "(Lower|Upper) [0-9.]+%": (
        "One end of the range that the true value probably lies in, at this confidence."
    ),
    "(Average|Median): .*%": (
        "One end of the range for the typical value of many such rows, not for a single one."
    ),
    "Odds Ratio": "What the odds are multiplied by when this X is one unit higher. 1 means no change.",
    "Odds (Lower|Upper) .*": "One end of the range that the true odds ratio probably lies in.",
    "AUC": "How often the model ranks a yes above a no: 0.5 is a coin toss, 1 is always.",
    "Classified Correctly|Cut at 50%": "Each row is called by whichever outcome the model finds more likely.",
    "Deviance": "How far the predicted chances are from what happened. Lower is better.",
    "Chi-square|LR Chi-square": "How much worse the model fits without this term. Larger is more evidence.",
    "Actual": "The value in the data.",
    "Scaled|Pearson": "The residual in standard deviations. Beyond 3, either way, is unusual.",
    "Residuals": "Actual less predicted.",
    "Standard Residuals": "The residual in standard deviations. Beyond 3, either way, is unusual.",
    "Percentile": "The share of rows with a smaller Y, in percent.",
    "Predicted.*": "What the model gives for the row.",
    "Forecast .*|Chance of .*": "What the model gives for a row that it was not fitted to.",
    "Standardized": (
        "How many standard deviations Y moves for one of this X, so that different units can be compared."
    ),
    "Partial r": "The correlation of this X with Y, once the other X are taken out of both.",
    "Semipartial r": "Squared, it is the R Square that would be lost without this X.",
    "G?VIF": "How much overlap with the other X inflates the uncertainty. 1 is none; above 5 to 10 is a lot.",
    "Tolerance": "The share of this X that the others cannot reproduce. It is 1 divided by the VIF.",
    "PRESS": "The sum of squared misses when each row is predicted from all the others.",
    "Log-likelihood": "How probable the data is under the model. Higher is better, on the same rows.",
    "AIC|BIC": "Fit, with a charge for each term. Lower is better, among models of the same Y and rows.",
    "(Mallows' )?Cp": "Near the number of coefficients, or below, means that nothing important is missing.",
    "RMSE": "The typical miss, with large misses counting more.",
    "MAE": "The average miss, whatever its sign.",
    ".*cross-validation|Hold-out .*": "The error on rows that were set aside and predicted from the rest.",
    "Ordinary": "The usual standard error, which assumes an even spread and independent rows.",
    "HC[13]": "A standard error that allows for an uneven spread.",
    "Newey-West": (
        "A standard error that allows for an uneven spread and for residuals that follow each other in time."
    ),
    "Power with .*": "The chance that a study of this size would find a link of that strength.",
    "Rows for .* power": "How many rows give that chance of finding a link of that strength.",
    "Durbin-Watson": "Near 2, each residual is unrelated to the one before. Towards 0, they come in runs.",
    "Breusch-Pagan": "Tests whether the spread of the residuals changes with X.",
    "RESET": "Tests whether the model has missed a curve.",
    "Lack of fit": "Tests whether the model misses the averages of rows that share the same X.",
    "Shapiro-Wilk|Anderson-Darling|D'Agostino-Pearson": "Tests whether the residuals follow the bell curve.",
    "Leverage": "How unusual the row's X values are, from 0 to 1, and so how hard it can pull the fit.",
    "Studentized.*": (
        "The residual in standard deviations, judged without the row itself. Beyond 3 is unusual."
    ),
    "Cook's [Dd].*": "How much all predictions would move without this row. Near 1 or above is a lot.",
    "DFFITS": "How many standard errors the row's own prediction would move without it.",
    "Huber [Ww]eight": "How much the row counts in the robust fit, from 0 to 1.",
    "Mean": "The average.",
    "Median": "The middle value: half are below it.",
    "Mode": "The most common value.",
    "Standard Deviation": "The typical distance of a value from the mean.",
    "Sample Variance": "The square of the standard deviation.",
    "Kurtosis": "Above 0, extreme values are more common than on the bell curve.",
    "Skewness": "Above 0, the long tail is on the high side; below 0, on the low side.",
    "Range": "The largest value less the smallest.",
    "Confidence Level.*": "The mean plus or minus this probably holds the true mean.",
    "Bin": "The largest value that the bin takes.",
    "Frequency": "How many values fall in the bin.",
    "Cumulative %": "The share of values in this bin and those before it.",
}


def meaning_of(label: str) -> str:
    return next((meaning for pattern, meaning in _MEANINGS.items() if re.fullmatch(pattern, label)), "")


def _holds_results(book: Workbook, sheet: Sheet) -> bool:
    """Our own sheets have no gridlines. On another, the ToolPak's title gives results away."""
    titles = [index for index, text in enumerate(book.texts.items[:100_000]) if text == "SUMMARY OUTPUT"]
    return not sheet.gridlines or any(
        ((c.kinds == Kind.TEXT) & (c.values == title)).any()
        for title in titles
        for c in sheet.columns.values()
    )


def explanation(book: Workbook, sheet: Sheet, row: int, column: int) -> str:
    """For a label, or for a figure by the header above it or else the label to its left."""
    cell = book.cell(sheet, row, column)
    if cell.kind == Kind.EMPTY:
        return ""
    labels = [cell.value]
    if cell.kind != Kind.TEXT:
        above = sheet.column(column).between(0, row)
        texts = above[above.kinds == Kind.TEXT.value][-1:]
        # A header counts only if no gap lies between it and the figure.
        joined = (
            len(texts) and len(above.between(int(texts.rows[0]), row).filled_rows) == row - texts.rows[0] + 1
        )
        leftwards = (
            book.cell(sheet, row, index).value for index in range(column - 1, max(column - 12, -1), -1)
        )
        labels = [
            book.texts[int(texts.values[0])] if joined else "",
            next((v for v in leftwards if isinstance(v, str)), ""),
        ]
    found = next(
        (
            f"{label}: {meaning}"
            for label in labels
            if isinstance(label, str) and (meaning := meaning_of(label))
        ),
        "",
    )
    return found if found and _holds_results(book, sheet) else ""

"""Finds the rows of a table that sum up other rows."""

import re
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from mlr_desktop.analysis.entries import distinct_indexes, folded, read_entries
from mlr_desktop.workbook.book import Workbook
from mlr_desktop.workbook.cells import NO_FORMULA, Column, Floats, Formula, Indexes, Kind, Mask
from mlr_desktop.workbook.formula_text import tokens
from mlr_desktop.workbook.ranges import Area, column_letters
from mlr_desktop.workbook.sheet import Sheet
from mlr_desktop.workbook.spellings import Conventions, Meaning

_TOTAL = (
    r"(?:sub-?|grand)?tota(?:ls?|le|al|ux|les)|sum|(?:zwischen|gesamt)?summe|(?:ins)?gesamt(?:ergebnis)?|ergebnis"
    r"|somme|suma|soma|summa|razem|yhteensä|итого|всего|合計|合计|小計|小计|总计|総計"
)
_STATISTICS: dict[str, Callable[[Floats], float]] = {
    "average|avg|mean|mittelwert|durchschnitt|moyenne|media|promedio|gemiddelde": np.mean,
    "median": np.median,
    "min|minimum": np.min,
    "max|maximum": np.max,
    "count|n": len,
    r"sd|std|st(?:d|andard)?\.? ?dev(?:iation)?": lambda values: float(np.std(values, ddof=1)),
}
_MENTIONS_TOTAL = re.compile(rf"\b(?:{_TOTAL}|average|all|overall|ytd)\b")
_SAYS_TOTAL = re.compile(rf"\W*(?:{_TOTAL})\W*")
_NEVER_A_NAME = re.compile(
    r"\W*(?:grand[ -]?totals?|sub[ -]?totals?|gesamtergebnis|zwischensumme|total général)\W*"
)
_SUMS = {"SUM", "SUBTOTAL", "AGGREGATE"}
_SUMMARIES = _SUMS | set(
    "AVERAGE MEDIAN MIN MAX COUNT COUNTA STDEV STDEV.S STDEV.P VAR VAR.S ROUND IFERROR".split()
)
_ROUNDING = 5e-4
_MOST_LEVELS_BACK = 40
_MOST_STATISTIC_ROWS = 12


class Totals:
    def __init__(self, book: Workbook, sheet: Sheet, data: Area, conventions: Conventions) -> None:
        self._book, self._sheet, self._data, self._conventions = book, sheet, data, conventions
        self._columns = dict(sheet.columns_in(data))
        self._numbers = cache(self._read_numbers)
        self.doubtful: list[int] = []
        """Rows labelled Total whose figures are not sums. They stay in."""

    def rows(self) -> Indexes:
        found = np.zeros(self._data.height, bool)
        for table in self._sheet.tables:
            if table.totals_rows and (shared := table.area.intersection(self._data)):
                found[
                    table.area.bottom - table.totals_rows + 1 - self._data.top : shared.bottom
                    + 1
                    - self._data.top
                ] = True
        labels = self._labels()
        found |= self._by_formulas(labels)
        self._add_by_sums(found, labels)
        self._add_closing_rows(found, labels)
        return np.flatnonzero(found) + self._data.top

    def _labels(self) -> dict[int, str]:
        """By position in the table, each text that speaks of a total."""
        labels: dict[int, str] = {}
        for cells in self._columns.values():
            texts = cells[cells.kinds == Kind.TEXT.value]
            indexes, which = distinct_indexes(texts.values.astype(np.intp))
            lines = [self._book.texts.items[index].lower() for index in indexes.tolist()]
            mentions = np.array([found is not None for found in map(_MENTIONS_TOTAL.search, lines)], bool)[
                which
            ]
            for row, index in zip(texts.rows[mentions].tolist(), which[mentions].tolist(), strict=True):
                labels.setdefault(row - self._data.top, folded(lines[index]))
        return labels

    def _by_formulas(self, labels: dict[int, str]) -> Mask:
        """A sum of its own column marks a row. Other summaries need a second sign, as one may fill a gap."""
        votes = np.zeros(self._data.height, int)
        for cells in self._columns.values():
            computed = cells[cells.formulas != NO_FORMULA]
            numbers, which = np.unique(computed.formulas, return_inverse=True)
            weights = np.array([_weight(self._book.formulas[number]) for number in numbers.tolist()], int)[
                which
            ]
            # A formula on most rows is a running total or a recurrence, and so is data.
            if np.count_nonzero(weights) <= len(cells.filled_rows) / 2 + 1:
                votes[computed.rows - self._data.top] += weights
        votes[list(labels)] += 1
        return votes >= 2

    def _read_numbers(self) -> Floats:
        """The table's figures by row and column, with NaN where there is none."""
        lines = [line for cells in self._columns.values() if not np.isnan(line := self._figures(cells)).all()]
        return np.array(lines).reshape(-1, self._data.height).T

    def _figures(self, cells: Column) -> Floats:
        entries, line = read_entries(self._book, cells, self._conventions), np.full(self._data.height, np.nan)
        known = entries.meaning(Meaning.NUMBER) & (cells.kinds != Kind.STALE.value)
        line[cells.rows[known] - self._data.top] = entries.values[known]
        return line

    def _unlabelled_candidates(self, found: Mask) -> list[int]:
        """Rows that lack the label that nearly all others have, and the last row if it towers over them."""
        height = self._data.height
        unlabelled = np.zeros(height, bool)
        for cells in self._columns.values():
            texts = np.count_nonzero(cells.kinds == Kind.TEXT.value)
            if 2 * texts > height and not unlabelled.any():
                unlabelled[:] = True
                unlabelled[cells.filled_rows - self._data.top] = False
        for cells in self._columns.values():
            last = self._figures(cells[-1:])[-1]
            if not found[-1] and last and not np.isnan(last):
                unlabelled[-1] |= bool(
                    abs(np.nansum(self._figures(cells)) - 2 * last) <= _ROUNDING * abs(last)
                )
        return np.flatnonzero(unlabelled).tolist()

    def _add_by_sums(self, found: Mask, labels: dict[int, str]) -> None:
        candidates = sorted(
            {*labels, *self._unlabelled_candidates(found)} - set(np.flatnonzero(found).tolist())
        )
        if not candidates:
            return
        numbers = self._numbers()
        plain = np.nan_to_num(numbers)
        plain[found] = 0
        running = np.vstack([np.zeros(plain.shape[1]), plain.cumsum(axis=0)])
        self._find_sums_of_rows_above(found, labels, candidates, running)
        self._find_sums_of_rows_below(found, labels, running)

    def _find_sums_of_rows_above(
        self, found: Mask, labels: dict[int, str], candidates: list[int], running: Floats
    ) -> None:
        """Each earlier total starts a new group. A grand total reaches back over several."""
        numbers, known = self._numbers(), found.copy()
        starts, sums_at_starts, removed = [0], [running[0]], np.zeros(running.shape[1])
        for row in sorted({*candidates, *np.flatnonzero(known).tolist()}):
            if not known[row]:
                chosen = sorted({0, *range(len(starts))[-_MOST_LEVELS_BACK:]})
                sums = running[row] - removed - np.array([sums_at_starts[i] for i in chosen])
                counts = np.array([row - starts[i] - (len(starts) - 1 - i) for i in chosen])
                found[row] = _is_sum(numbers[row], sums, counts, labels.get(row))
                removed = removed + (np.nan_to_num(numbers[row]) if found[row] else 0)
            if found[row]:
                starts.append(row + 1)
                sums_at_starts.append(running[row + 1] - removed)

    def _find_sums_of_rows_below(self, found: Mask, labels: dict[int, str], running: Floats) -> None:
        """Some reports put each total on top of its group."""
        marked = sorted(labels)
        if found[marked].all():
            return
        numbers, height = self._numbers(), self._data.height
        of_marked = np.nan_to_num(numbers[marked]).sum(axis=0)
        for row, end in zip(marked, [*marked[1:], height], strict=True):
            everything_else = running[-1] - of_marked
            sums = np.array([running[end] - running[row + 1], everything_else])
            counts = np.array([end - row - 1, height - len(marked)])
            found[row] |= _is_sum(numbers[row], sums, counts, labels[row])

    def _closing_labels(self) -> Iterator[tuple[int, list[str]]]:
        for row in range(
            self._data.bottom, max(self._data.top, self._data.bottom - _MOST_STATISTIC_ROWS), -1
        ):
            values = [self._book.cell(self._sheet, row, index).value for index in self._columns]
            if any(value is not None for value in values):
                yield row - self._data.top, [folded(v).rstrip(":.") for v in values if isinstance(v, str)]

    def _add_closing_rows(self, found: Mask, labels: dict[int, str]) -> None:
        """Statistics under the table, and totals whose sums have gone out of date."""
        for row, label in labels.items():
            found[row] |= bool(_NEVER_A_NAME.fullmatch(label))
        closing: dict[int, Callable[[Floats], float] | None] = {}
        for row, texts in self._closing_labels():
            named = [
                f for words, f in _STATISTICS.items() if any(re.fullmatch(words, text) for text in texts)
            ]
            if named or any(map(_SAYS_TOTAL.fullmatch, texts)):
                closing[row] = named[0] if named else None
            elif not found[row]:
                break
        for row in sorted(closing):
            if not found[row]:
                numbers = self._numbers()
                found[row] = _summarises(numbers[row], numbers[:row][~found[:row]], closing[row])
        self.doubtful = [
            row + self._data.top
            for row, label in labels.items()
            if not found[row] and _SAYS_TOTAL.fullmatch(label)
        ]


def _weight(formula: Formula) -> int:
    """2 for a sum of cells in the formula's own column, 1 for another summary of them, else 0."""
    letters = column_letters(formula.column)
    if not re.search(rf"(?<![A-Z]){letters}\$?\d+[:+)]", formula.text):
        return 0
    pieces = tokens(formula.text)
    functions = {token.text.upper().removeprefix("_XLFN.") for token in pieces if token.kind == "function"}
    areas = [token.area for token in pieces if token.kind == "area" and not token.prefix]
    operators = "".join(token.text for token in pieces if token.kind == "other")
    if (
        not areas
        or any(token.prefix for token in pieces)
        or any(a.columns != range(formula.column, formula.column + 1) for a in areas)
    ):
        return 0
    if not functions <= _SUMMARIES or re.search(r"[-*/^&<>=]", operators):
        return 0
    if functions & _SUMS and "+" not in operators.lstrip("+"):
        return 2
    return int(bool(functions) or len(areas) > 1)


def _is_sum(figures: Floats, sums: Floats, counts: Indexes, label: str | None) -> bool:
    """Whether a row's figures are the sums of one of several groups of rows, beyond coincidence."""
    stated = np.nan_to_num(figures) != 0
    figures, sums = figures[stated], sums[:, stated]
    tolerance = _ROUNDING if label else 1e-9
    # Small whole numbers add up by chance.
    telling = (np.abs(figures) >= 100) | (figures != np.round(figures))
    agree = np.abs(sums - figures) <= tolerance * np.abs(figures)
    matches, strong = agree.sum(axis=1), (agree & telling).sum(axis=1)
    if label is None:
        every = matches == len(figures)
        return bool(((counts >= 2) & (strong >= 2) | (counts >= 5) & (matches >= 2) & every).any())
    if "average" in label:
        means = np.abs(sums / np.maximum(counts, 1)[:, None] - figures) <= tolerance * np.abs(figures)
        if ((counts >= 2) & (means.sum(axis=1) >= 2) & means.all(axis=1) & telling.any()).any():
            return True
    enough = (matches >= 2) | (strong >= 1) | ((matches >= 1) & bool(_SAYS_TOTAL.fullmatch(label)))
    return bool(
        np.where(counts == 1, (matches == len(figures)) & (matches >= 2), enough & (counts > 1)).any()
    )


def _summarises(figures: Floats, above: Floats, statistic: Callable[[Floats], float] | None) -> bool:
    """Whether the row is that statistic of the rows above or, for a total, far larger than any of them."""
    verdicts = []
    for figure, column in zip(figures.tolist(), above.T, strict=True):
        values = column[~np.isnan(column)]
        if not np.isnan(figure) and len(values) > 1:
            if statistic is None:
                verdicts.append(abs(figure) > max(np.abs(values).max(), abs(values.sum()) / 2))
            else:
                verdicts.append(abs(statistic(values) - figure) <= 10 * _ROUNDING * abs(figure))
    return any(verdicts) if statistic is None else 2 * sum(verdicts) > len(verdicts)

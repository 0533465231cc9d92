"""A filter's rule stores a bare number, where the user types and sees a date, a percentage or 1,5."""

import re
from dataclasses import dataclass

from mlr_desktop.workbook.book import Cell
from mlr_desktop.workbook.cells import Kind
from mlr_desktop.workbook.editing.entries import entry_text
from mlr_desktop.workbook.sheet import Operator
from mlr_desktop.workbook.spellings import Conventions, Meaning, read_texts
from mlr_desktop.workbook.styles import Style

_COMPARISONS = "=", "<>", ">", ">=", "<", "<="
_BARE_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?([Ee][-+]?[0-9]{1,2})?")


@dataclass(frozen=True)
class RuleTexts:
    style: Style
    """That of the filtered column's cells."""
    conventions: Conventions
    date1904: bool

    def stored(self, operator: Operator, typed: str) -> str:
        reading = read_texts([typed], self.conventions, date1904=self.date1904)
        if operator in _COMPARISONS and reading.meanings[0] in (Meaning.NUMBER, Meaning.DATE):
            return repr(float(reading.values[0])).removesuffix(".0")
        return typed

    def typed(self, operator: Operator, stored: str) -> str:
        if operator in _COMPARISONS and _BARE_NUMBER.fullmatch(stored):
            cell = Cell(Kind.NUMBER, float(stored), self.style, None)
            return entry_text(cell, self.conventions, date1904=self.date1904)
        return stored

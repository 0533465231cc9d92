"""Tells which cells meet a filter's criterion."""

import operator
import re

import numpy as np

from mlr_desktop.workbook.book import Workbook
from mlr_desktop.workbook.cells import Column, Indexes, Kind, Mask
from mlr_desktop.workbook.display import plain_text
from mlr_desktop.workbook.number_formats import format_value
from mlr_desktop.workbook.sheet import Condition, Operator, ValueList
from mlr_desktop.workbook.spellings import read_texts
from mlr_desktop.workbook.structure.collation import text_key

PATTERNS: dict[Operator, tuple[Operator, str]] = {
    "contains": ("=", "*{}*"),
    "not-contains": ("<>", "*{}*"),
    "begins": ("=", "{}*"),
    "ends": ("=", "*{}"),
}
"""The operators that stand for a comparison with wildcards."""
_ORDERINGS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}


def distinct_cells(cells: Column) -> tuple[Column, Indexes]:
    """One of each set of cells that look alike, and which of them each cell is."""
    values = np.unique(cells.values, return_inverse=True)[1]
    looks = (values * len(Kind) + cells.kinds) * (int(cells.styles.max(initial=0)) + 1) + cells.styles
    _, examples, which = np.unique(looks, return_index=True, return_inverse=True)
    return cells[examples], which


def displayed(book: Workbook, cells: Column) -> tuple[list[str], Indexes]:
    """The texts that the cells show, and which of them each cell shows."""
    examples, which = distinct_cells(cells)
    fields = zip(examples.kinds.tolist(), examples.values.tolist(), examples.styles.tolist(), strict=True)
    texts = [
        format_value(value, book.styles[style].number_format, date1904=book.date1904).text.strip()
        if kind == Kind.NUMBER
        else plain_text(book.value(kind, value))
        for kind, value, style in fields
    ]
    return texts, which


def comparison(book: Workbook, sign: Operator, text: str) -> tuple[Operator, str | float]:
    """A rule as Excel stores it: a plain comparison with a number, or with text and wildcards."""
    if sign in PATTERNS:
        return PATTERNS[sign][0], PATTERNS[sign][1].format(text)
    if re.fullmatch(r"-?[0-9]+\.?[0-9]*([eE][-+]?[0-9]{1,2})?", text):
        return sign, float(text)
    number = float(read_texts([text], date1904=book.date1904).values[0])
    return sign, number if np.isfinite(number) and any(map(str.isdigit, text)) else text


def meeting(book: Workbook, cells: Column, criterion: ValueList | Condition) -> Mask:
    if isinstance(criterion, ValueList):
        listed = {value.strip().casefold() for value in criterion.values}
        texts, which = displayed(book, cells)
        return np.array([text.strip().casefold() in listed for text in texts], bool)[which]
    met = [_meeting_rule(book, cells, *rule) for rule in criterion.rules]
    return np.all(met, axis=0) if criterion.require_all else np.any(met, axis=0)


def _meeting_rule(book: Workbook, cells: Column, sign: Operator, text: str) -> Mask:
    sign, operand = comparison(book, sign, text)
    numbers, met = cells.kinds == Kind.NUMBER, np.zeros(len(cells), bool)
    if sign in _ORDERINGS and isinstance(operand, float):
        return numbers & _ORDERINGS[sign](cells.values, operand)
    if sign in _ORDERINGS:
        words, key = cells.kinds == Kind.TEXT, text_key(text)
        texts, which = displayed(book, cells[words])
        met[words] = np.array([_ORDERINGS[sign](text_key(shown), key) for shown in texts], bool)[which]
        return met
    if isinstance(operand, float):
        met, operand = numbers & np.isclose(cells.values, operand, rtol=1e-15, atol=0), text
    pattern = _wildcards(operand.strip())
    texts, which = displayed(book, cells[~numbers])
    met[~numbers] = np.array([bool(pattern.fullmatch(shown.strip())) for shown in texts], bool)[which]
    return met if sign == "=" else ~met


def _wildcards(text: str) -> re.Pattern[str]:
    stretches = [""]
    for piece in re.findall(r"~[*?~]|.", text, re.DOTALL):
        if piece == "*":
            stretches.append("")
        else:
            stretches[-1] += "." if piece == "?" else re.escape(piece[-1])
    # Atomic groups keep many stars from backtracking without end.
    middle = "".join(f"(?>.*?{stretch})" for stretch in stretches[1:-1])
    last = f".*{stretches[-1]}" if len(stretches) > 1 else ""
    return re.compile(stretches[0] + middle + last, re.IGNORECASE | re.DOTALL)

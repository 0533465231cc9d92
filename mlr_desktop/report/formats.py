"""Chooses number formats that make results easy to read. The cells keep full precision."""

import math
from collections.abc import Iterable

from mlr_desktop.workbook.number_formats import is_date_format, is_percent_format

WHOLE = "#,##0"
SHARE = "0.0000"
_SCIENTIFIC = "0.000E+00"
_SMALLEST_PLAIN, _LARGEST_PLAIN = 1e-4, 1e13


def _is_plain(value: float) -> bool:
    return _SMALLEST_PLAIN <= abs(value) < _LARGEST_PLAIN


def format_among(value: float, neighbours: Iterable[float] = ()) -> str:
    """At least four digits, with the same decimals as the figures that it is read against."""
    if value and math.isfinite(value) and not _is_plain(value):
        return _SCIENTIFIC
    smallest = min((abs(figure) for figure in (value, *neighbours) if _is_plain(figure)), default=1.0)
    decimals = 0 if smallest >= 1e6 else max(3 - math.floor(math.log10(smallest)), 2)
    return f"{WHOLE}.{'0' * decimals}" if decimals else WHOLE


def p_value_format(value: float) -> str:
    return "0.00E+00" if 0 < value < _SMALLEST_PLAIN else SHARE


def axis_format(own_format: str, low: float, high: float) -> str:
    if is_date_format(own_format):
        return own_format
    if is_percent_format(own_format):
        return "0%" if high - low > 0.08 else "0.0%" if high - low > 0.008 else "0.00%"
    looks_like_years = low >= 1800 and high <= 2200
    is_large = 1000 <= max(-low, high) < _LARGEST_PLAIN and high - low >= 10
    return WHOLE if is_large and not looks_like_years else "General"

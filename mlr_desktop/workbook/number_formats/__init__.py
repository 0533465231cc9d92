"""Show values as Excel's number format codes ask, and tell what a code means."""

from .builtin import BUILTIN_FORMATS
from .digits import Separators
from .general import format_general
from .render import Formatted, format_value
from .traits import currency_of, has_calendar_date, is_date_format, is_percent_format

__all__ = [
    "BUILTIN_FORMATS",
    "Formatted",
    "Separators",
    "currency_of",
    "format_general",
    "format_value",
    "has_calendar_date",
    "is_date_format",
    "is_percent_format",
]

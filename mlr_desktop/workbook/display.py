"""Cell values as text."""

from mlr_desktop.workbook.cells import CellError, Value


def plain_text(value: Value) -> str:
    """The value without its number format, to Excel's 15 digits."""
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, CellError):
        return value.code
    if isinstance(value, float):
        return f"{value + 0.0:.15G}"
    return value or ""

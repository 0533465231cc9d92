"""Tables of labelled figures, ruled as the ToolPak rules them."""

from collections.abc import Sequence

from mlr_desktop.report.formats import format_among, p_value_format
from mlr_desktop.report.page import PLAIN, Page, closing, numeric

Figure = tuple[float | str, str]
"""A value and its number format."""


def alike(*values: float) -> list[Figure]:
    """Figures that are read against each other, and so share their decimals."""
    return [(value, format_among(value, values)) for value in values]


def p_values(*values: float) -> list[Figure]:
    return [(value, p_value_format(value)) for value in values]


def put_table(
    page: Page,
    top: int,
    labels: Sequence[str],
    columns: Sequence[Sequence[Figure | None]],
    headers: Sequence[str | None] = (),
    left: int = 0,
) -> int:
    """Write the headers, if any, and a row for each label. Returns the next free row."""
    if headers:
        page.put_headers(top, left, headers)
        top += 1
    for offset, label in enumerate(labels):
        is_last = offset == len(labels) - 1
        page.put(top + offset, left, label, closing(PLAIN) if is_last else PLAIN)
        for column, figures in enumerate(columns, left + 1):
            if figure := figures[offset] if offset < len(figures) else None:
                style = numeric(figure[1])
                page.put(top + offset, column, figure[0], closing(style) if is_last else style)
            elif is_last:
                page.put(top + offset, column, None, closing(PLAIN))
    return top + len(labels)

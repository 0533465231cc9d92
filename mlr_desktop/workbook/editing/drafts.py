"""Reads a formula that is still being typed. `before` is its text up to the cursor."""

import re
from collections.abc import Iterator

from mlr_desktop.workbook.formula_text import Token, address, tokens

_QUOTED = re.compile(r""""[^"]*"|'[^']*'""")
_STARTS = ("=", "+", "-")
_NEXT_ANCHORING = {
    (False, False): (True, True),
    (True, True): (True, False),
    (True, False): (False, True),
    (False, True): (False, False),
}
"""Whether the row and the column are fixed, in the order that F4 goes through."""


def _outside_quotes(before: str) -> str:
    """The formula with its quoted parts blanked out. Empty if the cursor is in one, or in no formula."""
    bare = _QUOTED.sub("§", before)
    return bare if before.startswith(_STARTS) and '"' not in bare and "'" not in bare else ""


def awaits_reference(before: str) -> bool:
    return _outside_quotes(before).rstrip().endswith(tuple("=(,;+-*/^&<>:"))


def name_being_typed(before: str) -> str:
    match = re.search(r"(?<=[=(,;+\-*/^&<> ])[A-Za-z][A-Za-z0-9.]*\Z", _outside_quotes(before))
    return match[0] if match and before.startswith("=") else ""


def open_function(before: str) -> str:
    """The innermost function whose brackets the cursor is in."""
    names = []
    for match in re.finditer(r"([\w.]*)\(|\)", _outside_quotes(before)):
        if match[0] != ")":
            names.append(match[1].upper())
        elif names:
            names.pop()
    return next(filter(None, reversed(names)), "")


def references(text: str) -> Iterator[tuple[int, int, Token]]:
    """Each reference, with where it starts and ends."""
    end = 0
    for token in tokens(text) if text.startswith(_STARTS) else ():
        start, end = end, end + len(token.prefix + token.text)
        if token.ends:
            yield start, end, token


def with_next_anchoring(token: Token) -> str:
    """B2, then $B$2, B$2 and $B2."""
    first = token.ends[0]
    row_fixed, column_fixed = _NEXT_ANCHORING[first.row_fixed, first.column_fixed]
    if first.row is None or first.column is None:
        row_fixed = column_fixed = not (first.row_fixed or first.column_fixed)
    ends = [end._replace(row_fixed=row_fixed, column_fixed=column_fixed) for end in token.ends]
    return token.prefix + address(ends)

"""Finds the formulas that read given cells, directly or through other formulas."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mlr_desktop.workbook.book import Workbook
from mlr_desktop.workbook.cells import NO_FORMULA, Column, Formula, Indexes, Kind, Mask
from mlr_desktop.workbook.formula_text import End, Token, tokens
from mlr_desktop.workbook.ranges import MAX_COLUMNS, MAX_ROWS, WHOLE_SHEET, Area, Reference
from mlr_desktop.workbook.sheet import Sheet

Cells = dict[tuple[int, int], Indexes]
"""Sorted rows, by sheet key and column."""

_COMPUTED_ADDRESS = {"INDIRECT", "OFFSET"}
# Past this depth, a changed cell counts as its whole column, which keeps a long chain linear.
_EXACT_ROUNDS = 30


def _fixed(area: Area) -> tuple[End, End]:
    return End(area.top, area.left, True, True), End(area.bottom, area.right, True, True)


def _sheets_named(book: Workbook, name: str, own: Sheet) -> list[Sheet]:
    ends = [book.find_sheet(part) for part in name.split(":")] if name else [own]
    positions = [book.sheets.index(sheet) for sheet in ends if sheet]
    return list(book.sheets[min(positions) : max(positions) + 1]) if positions else []


def _reads(
    book: Workbook, text: str, own: Sheet, seen: frozenset[str]
) -> Iterator[tuple[Sheet, tuple[End, ...]]]:
    """Everything that a formula might read. Where that cannot be told, it errs towards more."""
    pieces = tokens(text)
    # In A1:INDEX(...), the range reaches cells that neither side names.
    open_ended = any(token.kind == "other" and ":" in token.text for token in pieces)
    for token in pieces:
        if token.kind == "area":
            # A spill reference (A1#) changes whenever its first cell does.
            whole = open_ended or (seen and not all(end.row_fixed and end.column_fixed for end in token.ends))
            for sheet in _sheets_named(book, token.sheet, own):
                yield sheet, _fixed(WHOLE_SHEET) if whole else token.ends
        elif token.kind == "function" and token.text.upper() in _COMPUTED_ADDRESS:
            yield from ((sheet, _fixed(WHOLE_SHEET)) for sheet in book.sheets)
        elif token.kind in ("name", "function", "brackets"):
            yield from _reads_by_name(book, token, own, seen)


def _reads_by_name(
    book: Workbook, token: Token, own: Sheet, seen: frozenset[str]
) -> Iterator[tuple[Sheet, tuple[End, ...]]]:
    name = token.text.partition("[")[0].casefold()
    for sheet in book.sheets:
        for table in sheet.tables:
            if table.name.casefold() == name or (not name and sheet is own):
                yield sheet, _fixed(table.area)
    defined = book.find_name(name, book.find_sheet(token.sheet) or own)
    if defined and name not in seen:
        yield from _reads(book, defined.formula, own, seen | {name})


class _Readers:
    """The formula cells of one column, and a table of the areas that each reads."""

    def __init__(self, book: Workbook, sheet: Sheet, index: int, cells: Column) -> None:
        self.rows = cells.rows
        numbers, which = np.unique(cells.formulas, return_inverse=True)
        self.formulas: list[Formula] = [book.formulas[number] for number in numbers.tolist()]
        self.which = which
        entries = []
        for position, formula in enumerate(self.formulas):
            reads = list(_reads(book, formula.text, sheet, frozenset()))
            if not formula.text:  # A what-if data table reruns the whole model.
                reads = [(other, _fixed(WHOLE_SHEET)) for other in book.sheets]
            for target, ends in reads:
                first, last = (end.moved(0, index - formula.column) for end in (ends[0], ends[-1]))
                left, right = sorted(
                    (first.column or 0, MAX_COLUMNS - 1 if last.column is None else last.column)
                )
                moves = [end.row is not None and not end.row_fixed for end in (first, last)]
                top, bottom = first.row or 0, MAX_ROWS - 1 if last.row is None else last.row
                entries.append(
                    (
                        position,
                        target.key,
                        left,
                        right,
                        top - moves[0] * formula.row,
                        bottom - moves[1] * formula.row,
                        *moves,
                    )
                )
        self._entries = np.array(entries, np.int64).reshape(-1, 8)
        self._by_formula = which.argsort(kind="stable")
        self._counts = np.bincount(which)

    def reading(self, sheet_key: int, column: int, rows: Indexes) -> Mask:
        """Which of the cells read any of the given ones."""
        entries = self._entries
        entries = entries[
            (entries[:, 1] == sheet_key) & (entries[:, 2] <= column) & (column <= entries[:, 3])
        ]
        counts = self._counts[entries[:, 0]]
        offsets = (self._counts.cumsum() - self._counts)[entries[:, 0]] - (counts.cumsum() - counts)
        readers = self._by_formula[offsets.repeat(counts) + np.arange(counts.sum())]
        entries = entries.repeat(counts, axis=0)
        ends = np.sort(entries[:, 4:6] + entries[:, 6:8] * self.rows[readers, None], axis=1)
        found = np.zeros(len(self.rows), bool)
        found[readers[rows.searchsorted(ends[:, 0]) < rows.searchsorted(ends[:, 1], "right")]] = True
        return found


def dependents(book: Workbook, changed: Cells) -> Cells:
    readers = {
        (sheet.key, index): _Readers(book, sheet, index, column[column.formulas != NO_FORMULA])
        for sheet in book.sheets
        for index, column in sheet.columns.items()
        if (column.formulas != NO_FORMULA).any()
    }
    reached = {place: np.zeros(len(column.rows), bool) for place, column in readers.items()}
    found: dict[tuple[int, int], list[Indexes]] = defaultdict(list)
    depth = 0
    while changed:
        depth += 1
        fresh: dict[tuple[int, int], list[Indexes]] = defaultdict(list)
        for place, column in readers.items():
            hit = np.zeros(len(column.rows), bool)
            for (sheet_key, index), rows in changed.items():
                hit |= column.reading(
                    sheet_key, index, rows if depth <= _EXACT_ROUNDS else np.arange(MAX_ROWS)
                )
            hit &= ~reached[place]
            reached[place] |= hit
            if hit.any():
                fresh[place].append(column.rows[hit])
            for position in np.unique(column.which[hit]).tolist():
                if covers := column.formulas[position].covers:
                    for index in covers.columns:
                        fresh[place[0], index].append(np.arange(covers.top, covers.bottom + 1))
        changed = {place: np.unique(np.concatenate(rows)) for place, rows in fresh.items()}
        for place, rows in changed.items():
            found[place].append(rows)
    return {place: np.unique(np.concatenate(rows)) for place, rows in found.items()}


def with_dependents_stale(book: Workbook, changed: Cells) -> tuple[Workbook, list[Reference]]:
    """The workbook with every formula that reads the changed cells marked, and where each column's are."""
    sheets, places = {sheet.key: sheet for sheet in book.sheets}, []
    for (sheet_key, index), rows in dependents(book, changed).items():
        sheet = sheets[sheet_key]
        cells = sheet.column(index).at(rows)
        sheets[sheet_key] = sheet.overlaid(
            {index: Column.of(rows, Kind.STALE, 0, cells.styles, cells.formulas)}
        )
        places.append(Reference(sheet.name, Area(int(rows[0]), index, int(rows[-1]), index)))
    return replace(book, sheets=tuple(sheets.values())), places

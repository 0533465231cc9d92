"""Which formulas may give another result after a step, although the ranges that they name are intact."""

from mlr_desktop.workbook.book import Workbook
from mlr_desktop.workbook.formula_text import Token, tokens
from mlr_desktop.workbook.structure.references import follow_alone, mentions, renamed_text
from mlr_desktop.workbook.structure.renames import LOST, SheetOrder, SheetRename, position_of
from mlr_desktop.workbook.structure.steps import CellMove, Step, boxes_of

_READ_ADDRESSES = {"ROW", "COLUMN", "CELL", "FORMULATEXT"}
_READ_SHEETS = {SheetOrder: {"SHEET", "SHEETS"}, SheetRename: {"SHEET", "CELL"}}


class Doubts:
    def __init__(self, book: Workbook, step: Step) -> None:
        self._step, self._order = step, tuple(sheet.name for sheet in book.sheets)
        self._names: set[str] = set()
        self._tables: set[str] = set()
        for sheet in book.sheets:
            for table in sheet.tables:
                if step.moved(sheet.name, boxes_of([table.area])).altered[0]:
                    self._tables |= {table.name.casefold(), ""}
        scopes: dict[int | None, str] = {sheet.key: sheet.name for sheet in book.sheets}
        names = [(name.name.casefold(), name.formula, scopes.get(name.sheet_key, "")) for name in book.names]
        found = {name for name, text, scope in names if self._changes(text, scope)}
        while not found <= self._names:
            self._names |= found
            found = {name for name, text, scope in names if self.about(text, scope)[0]}

    def _changes(self, text: str, scope: str) -> bool:
        """Whether a defined name may stand for something else."""
        step = self._step
        always, if_displaced = self.about(text, scope)
        if not step.moves_references:
            return always or renamed_text(step, text, scope).count(LOST) > text.count(LOST)
        return (
            always
            or if_displaced
            or (mentions(step, text, scope) and bool(follow_alone(step, text, scope, floats=True).altered[0]))
        )

    def about(self, text: str, sheet: str) -> tuple[bool, bool]:
        """Whether the result is in doubt anyway, and whether it is once the cell or its ranges move."""
        step, pieces = self._step, tokens(text)
        called = {t.text.upper().removeprefix("_XLFN.") for t in pieces if t.kind == "function"}
        always = any(map(self._is_in_doubt, pieces)) or bool(called & _READ_SHEETS.get(type(step), set()))
        reads_addresses = bool(called & _READ_ADDRESSES)
        if step.moves_references:
            by_name = any(token.kind in ("name", "brackets") for token in pieces)
            # In A1:INDEX(...), the range reaches cells that neither side names.
            reaches = "OFFSET" in called or any(t.kind == "other" and ":" in t.text for t in pieces)
            always |= (reaches and mentions(step, text, sheet)) or (by_name and (reaches or reads_addresses))
        only_reorders = isinstance(step, SheetOrder) and len(step.before) == len(step.after)
        return always or ("INDIRECT" in called and not only_reorders), reads_addresses

    def _is_in_doubt(self, token: Token) -> bool:
        step = self._step
        if ":" in token.prefix:
            before = _spanned(token, self._order)
            if isinstance(step, SheetOrder):
                return before != _spanned(token, step.after)
            return step.moves_references and any(map(step.concerns, before))
        if token.kind not in ("name", "function", "brackets"):
            return False
        text = token.text.casefold()
        name = text.partition("[")[0]
        one_cell = ("[#this row]" in text or "[@" in text) and "]:[" not in text and text.count("[") > 1
        return name in self._names or (name in self._tables and (isinstance(step, CellMove) or not one_cell))


def _spanned(token: Token, order: tuple[str, ...]) -> set[str]:
    """The sheets that a reference such as Jan:Dec!A1 takes in."""
    first, _, last = token.sheet.partition(":")
    start, stop = position_of(first, order), position_of(last, order)
    return set() if start is None or stop is None else set(order[start : stop + 1])

"""The tabs of a workbook's visible sheets."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QTabBar

from mlr_desktop.ui.theme import without_mnemonics
from mlr_desktop.workbook.sheet import Sheet

_STYLE = """
QTabBar::tab { padding: 5px 16px; border: none; border-right: 1px solid palette(midlight);
    border-bottom: 3px solid transparent; }
QTabBar::tab:selected { background: palette(base); border-bottom-color: #2E9E78; }
QTabBar::tab:hover:!selected { background: palette(midlight); }
"""


class SheetTabs(QTabBar):
    sheet_chosen = Signal(int)
    """The sheet's key."""

    def __init__(self) -> None:
        super().__init__(
            shape=QTabBar.Shape.RoundedSouth, expanding=False, drawBase=False, usesScrollButtons=True
        )
        self.setAccessibleName("Sheets")
        self.setElideMode(Qt.TextElideMode.ElideNone)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setStyleSheet(_STYLE)
        self._shown: list[tuple[int, str]] = []
        self.currentChanged.connect(lambda index: self.sheet_chosen.emit(self.tabData(index)))

    def show_sheets(self, sheets: list[Sheet], current: Sheet) -> None:
        with QSignalBlocker(self):
            if (listing := [(sheet.key, sheet.name) for sheet in sheets]) != self._shown:
                self._shown = listing
                while self.count():
                    self.removeTab(self.count() - 1)
                for sheet in sheets:
                    self.setTabData(
                        self.addTab(_swatch(sheet.tab_color), without_mnemonics(sheet.name)), sheet.key
                    )
            self.setCurrentIndex(sheets.index(current))

    def step(self, direction: int) -> None:
        self.setCurrentIndex(self.currentIndex() + direction)


def _swatch(color: str | None) -> QIcon:
    if color is None:
        return QIcon()
    pixmap = QPixmap(9, 9)
    pixmap.fill(QColor(f"#{color}"))
    return QIcon(pixmap)

"""The name box, and the active cell's content beside it."""

from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from mlr_desktop.ui.theme import plain_label
from mlr_desktop.workbook.book import Cell
from mlr_desktop.workbook.display import plain_text
from mlr_desktop.workbook.number_formats import format_value, has_calendar_date


class FormulaBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.name_box = QLineEdit()
        self.name_box.setAccessibleName("Name box")
        self.name_box.setToolTip("Type a cell or a name, and press Enter")
        self.name_box.setFixedWidth(self.fontMetrics().horizontalAdvance("XFD1048576") + 30)
        self.content = QLineEdit(readOnly=True)
        self.content.setAccessibleName("Formula bar")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(6, 4, 6, 4)
        for widget in (self.name_box, plain_label(" fx ", quiet=True), self.content):
            layout.addWidget(widget)

    def show_cell(self, address: str, cell: Cell, *, date1904: bool) -> None:
        text = plain_text(cell.value)
        if cell.formula is not None:
            text = f"={cell.formula}"
        elif isinstance(cell.value, float) and has_calendar_date(cell.style.number_format):
            text = format_value(
                cell.value, "yyyy-mm-dd hh:mm:ss" if cell.value % 1 else "yyyy-mm-dd", date1904=date1904
            ).text
        self.name_box.setText(address)
        self.content.setText(text)
        self.content.setCursorPosition(0)

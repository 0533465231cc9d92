"""Controls that leave the mouse wheel to the list that they scroll in, and a label for warnings."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QPalette, QWheelEvent
from PySide6.QtWidgets import QComboBox, QLabel, QSlider

from mlr_desktop.ui.theme import caution_color
from mlr_desktop.ui.what_if.figures import breakable, wrapping_label


class Slider(QSlider):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ChoiceList(QComboBox):
    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(8)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Remark(QLabel):
    """Quiet text that turns into a warning, in the colours of the theme of the moment."""

    def __init__(self, scale: float = 1.0) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        model = wrapping_label(scale=scale)
        self.setFont(model.font())
        self.setSizePolicy(model.sizePolicy())

    def say(self, text: str, *, warning: bool = False) -> None:
        self.setText(breakable(text))
        self.setForegroundRole(QPalette.ColorRole.Link if warning else QPalette.ColorRole.PlaceholderText)
        self._follow_theme()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._follow_theme()
        super().changeEvent(event)

    def _follow_theme(self) -> None:
        if self.palette().color(QPalette.ColorRole.Link) != QColor(caution_color()):
            palette = QPalette()
            palette.setColor(QPalette.ColorRole.Link, QColor(caution_color()))
            self.setPalette(palette)

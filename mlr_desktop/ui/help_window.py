"""The user guide, offline."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QDialog, QTextBrowser, QVBoxLayout, QWidget

from mlr_desktop.document.resources import guide_page
from mlr_desktop.ui.theme import APP_NAME


def show_help(parent: QWidget, heading: str = "") -> None:
    window = parent.findChild(HelpWindow) or HelpWindow(parent)
    window.show()
    window.raise_()
    window.show_section(heading)


class HelpWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle(f"{APP_NAME} Help")
        self.resize(820, 640)
        self.browser = QTextBrowser()
        self.browser.setAccessibleName("User guide")
        self.browser.document().setDocumentMargin(20)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.browser)

    def show_section(self, heading: str) -> None:
        self.browser.setSource(QUrl.fromLocalFile(guide_page()), QTextDocument.ResourceType.MarkdownResource)
        document = self.browser.document()
        block = document.begin()
        while block.isValid() and not (block.blockFormat().headingLevel() and block.text() == heading):
            block = block.next()
        top = document.documentLayout().blockBoundingRect(block).top() if block.isValid() else 0
        self.browser.verticalScrollBar().setValue(round(top))

"""Opens the analysis dialogs, and keeps each as the user left it."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from mlr_desktop.analysis.request import RegressionRequest
from mlr_desktop.ui.dialogs.regression_dialog import RegressionDialog
from mlr_desktop.ui.session import Session
from mlr_desktop.ui.workbook_view import WorkbookView


class AnalysisCommands(QObject):
    def __init__(self, window: QWidget, session: Session, view: WorkbookView) -> None:
        super().__init__(window)
        self._window, self._session, self._view = window, session, view
        self.dialog: RegressionDialog | None = None
        session.opened.connect(self._discard_dialog)

    def _discard_dialog(self) -> None:
        if self.dialog:
            self.dialog.dispose()
            self.dialog = None

    def _regression_dialog(self) -> RegressionDialog:
        self.dialog = self.dialog or RegressionDialog(self._session, self._view)
        return self.dialog

    def start_regression(self, request: RegressionRequest | None = None) -> None:
        dialog = self._regression_dialog()
        if request:
            dialog.load(request)
            self._session.after_jobs(dialog.reopen)
        else:
            dialog.start()

    def reopen_regression(self) -> None:
        if self.dialog:
            self.dialog.reopen()
        else:
            self.start_regression()

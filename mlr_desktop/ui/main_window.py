"""One window, holding the start screen or one workbook."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QStackedWidget, QToolBar

from mlr_desktop.document.document import Document
from mlr_desktop.document.examples import Example
from mlr_desktop.document.settings import Settings
from mlr_desktop.ui.analysis_commands import AnalysisCommands
from mlr_desktop.ui.file_commands import FileCommands
from mlr_desktop.ui.help_window import show_help
from mlr_desktop.ui.prompts import tell
from mlr_desktop.ui.session import Session
from mlr_desktop.ui.start_screen import StartScreen
from mlr_desktop.ui.status_bar import StatusBar
from mlr_desktop.ui.theme import APP_NAME, icon, without_mnemonics
from mlr_desktop.ui.workbook_view import WorkbookView
from mlr_desktop.workbook.problems import Problem

Key = QKeySequence.StandardKey

open_windows: list["MainWindow"] = []


class MainWindow(QMainWindow):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        open_windows.append(self)
        self.session = session = Session(self, settings)
        self.start_screen, self.view = StartScreen(), WorkbookView(session)
        self.files, self.analyses = FileCommands(self, session), AnalysisCommands(self, session, self.view)
        self.status = StatusBar(session.jobs, self.view.grid)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.start_screen)
        self._pages.addWidget(self.view)
        self.setCentralWidget(self._pages)
        self.setStatusBar(self.status)
        self._may_close = False
        self._document_actions: list[QAction] = []
        self._build_commands()

        self.start_screen.open_requested.connect(self.choose_and_open)
        self.start_screen.file_chosen.connect(self.open_path)
        self.start_screen.example_chosen.connect(self.open_example)
        self.files.saved.connect(lambda path: self.status.showMessage(f"Saved as {path}", 8000))
        session.changed.connect(self._show_state)
        session.refused.connect(self._show_problem)
        session.new_window_requested.connect(self.show_document)
        self._show_state()
        self.resize(QSize(1360, 860).boundedTo(self.screen().availableSize() * 0.92))

    def command(
        self,
        menu: QMenu,
        text: str,
        run: Callable[[], object],
        *keys: Key | str,
        icon_name: str = "",
        needs_document: bool = True,
    ) -> QAction:
        action = menu.addAction(text)
        shortcuts = [
            QKeySequence(k)
            for key in keys
            for k in ([key] if isinstance(key, str) else QKeySequence.keyBindings(key))
        ]
        # A key that is listed twice would be ambiguous, and do nothing.
        action.setShortcuts(list({shortcut.toString(): shortcut for shortcut in shortcuts}.values()))
        action.triggered.connect(lambda: run())
        if icon_name:
            action.setIcon(icon(icon_name))
            action.setIconText(action.iconText())
            action.setToolTip(
                f"{action.iconText()} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
            )
        if needs_document:
            self._document_actions.append(action)
        return action

    def _build_commands(self) -> None:
        add, bar, session = self.command, self.menuBar(), self.session
        file = bar.addMenu("&File")
        opening = add(file, "&Open…", self.choose_and_open, Key.Open, icon_name="open", needs_document=False)
        self._recent_menu = file.addMenu("Open &Recent")
        self._recent_menu.aboutToShow.connect(self._list_recent_files)
        saving = add(file, "&Save", self.files.save, Key.Save, icon_name="save")
        add(file, "Save &As…", self.files.save_as, "F12", "Ctrl+Shift+S")
        file.addSeparator()
        add(file, "&Close", lambda: self.files.let_go(lambda: session.set_document(None)), "Ctrl+W")
        add(
            file,
            "E&xit",
            lambda: [window.close() for window in list(open_windows)],
            "Ctrl+Q",
            needs_document=False,
        )

        edit = bar.addMenu("&Edit")
        self.undo_action = add(edit, "&Undo", session.undo, Key.Undo, icon_name="undo")
        self.redo_action = add(edit, "&Redo", session.redo, "Ctrl+Y", Key.Redo, icon_name="redo")
        edit.addSeparator()
        add(edit, "&Go To…", self.view.start_go_to, "F5", "Ctrl+G")

        view = bar.addMenu("&View")
        add(view, "&Next Sheet", lambda: self.view.tabs.step(1), "Ctrl+PgDown")
        add(view, "&Previous Sheet", lambda: self.view.tabs.step(-1), "Ctrl+PgUp")

        data = bar.addMenu("&Data")
        regression = add(
            data, "&Regression…", self.analyses.start_regression, "Ctrl+Shift+R", icon_name="regression"
        )
        add(data, "Reopen &Last Regression…", self.analyses.reopen_regression, "F7")
        guide = add(
            bar.addMenu("&Help"),
            "&Help",
            lambda: show_help(self),
            "F1",
            icon_name="help",
            needs_document=False,
        )

        self.toolbar = QToolBar("Toolbar", movable=False, iconSize=QSize(22, 22))
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toolbar.setStyleSheet("QToolButton { padding: 4px 6px; }")
        self.toolbar.toggleViewAction().setVisible(False)
        for group in ([opening, saving], [self.undo_action, self.redo_action], [regression], [guide]):
            if self.toolbar.actions():
                self.toolbar.addSeparator()
            self.toolbar.addActions(group)
        self.addToolBar(self.toolbar)

    def _list_recent_files(self) -> None:
        self._recent_menu.clear()
        for path in self.session.settings.recent_files:
            self._recent_menu.addAction(without_mnemonics(str(path)), partial(self.open_path, path))
        if self._recent_menu.isEmpty():
            self._recent_menu.addAction("No recent files").setEnabled(False)

    def _show_state(self) -> None:
        document = self.session.document
        page = self.view if document else self.start_screen
        if page is not self._pages.currentWidget() or not self.isVisible():
            self._pages.setCurrentWidget(page)
            page.setFocus()
        self.toolbar.setVisible(document is not None)
        for action in self._document_actions:
            action.setEnabled(document is not None)
        self.status.refresh()
        if document is None:
            self.setWindowTitle(APP_NAME)
            self.start_screen.show_recent(self.session.settings.recent_files)
            return
        self.setWindowTitle(f"{document.name}{' (not saved)' if document.is_modified else ''} - {APP_NAME}")
        for action, verb, edit in (
            (self.undo_action, "&Undo", document.next_undo),
            (self.redo_action, "&Redo", document.next_redo),
        ):
            action.setEnabled(edit is not None)
            action.setText(f"{verb} {edit.label}" if edit else verb)

    def _show_problem(self, problem: Problem) -> None:
        self.session.show([problem.place])
        tell(self, problem.message)

    def choose_and_open(self) -> None:
        if path := self.files.choose_file():
            self.open_path(path)

    def open_path(self, path: Path) -> None:
        for window in open_windows:
            document = window.session.document
            if document and document.is_current_copy_of(path):
                window.raise_()
                window.activateWindow()
                return
        self.files.load(path, self.show_document)

    def open_example(self, example: Example) -> None:
        self.show_document(example.open()).analyses.start_regression(example.request)

    def show_document(self, document: Document) -> "MainWindow":
        """Show it here if this window is free, and otherwise in a new one."""
        window = MainWindow(self.session.settings) if self.session.document else self
        window.show()
        window.session.set_document(document)
        if document.values_only:
            window.session.remarked.emit(
                f'Only the values of "{document.name}" were read, not its formulas, charts or formatting. '
                "Save writes a new xlsx workbook, and leaves this file as it is."
            )
        return window

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            # A move would tell the file manager to delete the file.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        for url in event.mimeData().urls():
            if url.isLocalFile():
                self.open_path(Path(url.toLocalFile()))

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        document = self.session.document
        if document and (document.is_modified or self.session.jobs.busy) and not self._may_close:
            event.ignore()
            self.files.let_go(lambda: QTimer.singleShot(0, self, self.close_without_asking))
            return
        self.session.jobs.close()
        self.session.set_document(None)
        if self in open_windows:
            open_windows.remove(self)

"""Open, Save, Save As and Close, with the questions that keep work from being lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QStandardPaths, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from mlr_desktop.document.document import ChangedOnDisk, Document
from mlr_desktop.ui.prompts import ask
from mlr_desktop.ui.session import Session
from mlr_desktop.workbook.problems import Problem

_OPENS = (
    "Workbooks and text files (*.xlsx *.xlsm *.xltx *.xltm *.xls *.xlsb *.ods *.csv *.tsv "
    "*.txt);;All files (*)"
)
_KINDS = {".xlsx": "Excel workbook", ".xlsm": "Excel workbook with macros"}

Then = Callable[[], object]


def _nothing() -> None:
    pass


class FileCommands(QObject):
    saved = Signal(Path)

    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self._window, self._session = window, session

    def folder(self) -> Path:
        """Where file dialogs start."""
        document = self._session.document
        known = [document.path] if document and document.path else self._session.settings.recent_files
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        return known[0].parent if known else Path(documents)

    def choose_file(self) -> Path | None:
        name, _ = QFileDialog.getOpenFileName(self._window, "Open", str(self.folder()), _OPENS)
        return Path(name) if name else None

    def load(self, path: Path, then: Callable[[Document], object]) -> None:
        settings = self._session.settings

        def opened(document: Document) -> None:
            then(document)
            settings.note_recent(path.absolute())

        def failed(problem: Problem) -> None:
            if path in settings.recent_files and not path.exists():
                settings.forget_recent(path)
                self._session.changed.emit()
            self._session.refused.emit(problem)

        self._session.jobs.run(f"Opening {path.name}", partial(Document.open, path), opened, failed)

    def save(self, then: Then = _nothing) -> None:
        document = self._session.document
        if document and document.path and document.saves_in_place:
            self._write(document, document.path, then)
        else:
            self.save_as(then)

    def save_as(self, then: Then = _nothing) -> None:
        document = self._session.document
        if document is None:
            return
        own_suffix = Path(document.name).suffix.lower()
        suffix = own_suffix if own_suffix in document.suffixes else document.suffixes[0]
        suggested = self.folder() / f"{Path(document.name).stem}{suffix}"
        kind = f"{_KINDS.get(suffix, 'Excel template')} (*{suffix})"
        name, _ = QFileDialog.getSaveFileName(self._window, "Save As", str(suggested), kind)
        if not name:
            return
        path = Path(name)
        if not path.suffix.lower().startswith(".xl"):
            # The file dialog asked about replacing the name as typed, not this one.
            path = path.with_suffix(suffix) if path.suffix.lower() == ".csv" else Path(name + suffix)
            if path.exists() and not ask(self._window, f'"{path.name}" already exists.', ["Replace"]):
                return
        self._write(document, path, then)

    def _write(self, document: Document, path: Path, then: Then, *, overwrite_changes: bool = False) -> None:
        def written(_: None) -> None:
            self._session.settings.note_recent(path.absolute())
            self._session.changed.emit()
            self.saved.emit(path)
            then()

        def failed(problem: Problem) -> None:
            if not isinstance(problem, ChangedOnDisk):
                self._session.refused.emit(Problem(f"{problem.message}\n\nYour work is still open here."))
                return
            answer = ask(
                self._window,
                f"{problem.message} Overwriting it loses those changes.",
                ["Save a Copy…", "Overwrite"],
            )
            if answer == "Overwrite":
                self._write(document, path, then, overwrite_changes=True)
            elif answer:
                self.save_as(then)

        work = partial(document.save, path, overwrite_changes=overwrite_changes)
        self._session.jobs.run(f"Saving {path.name}", work, written, failed)

    def let_go(self, then: Then) -> None:
        """Call `then` once running work has ended, and unsaved work is saved or given up."""
        document, jobs = self._session.document, self._session.jobs
        if document and jobs.busy:
            jobs.run("Finishing", lambda _: None, lambda _: self.let_go(then), self._session.refused.emit)
        elif document and document.is_modified:
            answer = ask(self._window, f'Save your changes to "{document.name}"?', ["Save", "Don't Save"])
            if answer == "Save":
                self.save(then)
            elif answer:
                then()
        else:
            then()

"""What every analysis dialog does: fill itself in, check as the user types, and add the results."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QGridLayout,
    QGroupBox,
    QHBoxLayout,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from mlr_desktop.analysis.messages import Choice, Note
from mlr_desktop.analysis.request import DataOptions
from mlr_desktop.analysis.suggestion import Suggestion, suggest
from mlr_desktop.document.document import Document
from mlr_desktop.document.output import Plan, plan_output
from mlr_desktop.report.report import Report
from mlr_desktop.ui.dialogs.input_ranges import InputRanges
from mlr_desktop.ui.dialogs.outcome_panel import OutcomePanel
from mlr_desktop.ui.dialogs.output_options import OutputOptions
from mlr_desktop.ui.dialogs.range_box import RangeBox
from mlr_desktop.ui.dialogs.range_picker import RangePicker
from mlr_desktop.ui.help_window import show_help
from mlr_desktop.ui.jobs import Jobs
from mlr_desktop.ui.prompts import ask
from mlr_desktop.ui.session import Session
from mlr_desktop.ui.workbook_view import WorkbookView
from mlr_desktop.workbook.book import Workbook
from mlr_desktop.workbook.problems import Problem
from mlr_desktop.workbook.progress import Progress, stage
from mlr_desktop.workbook.ranges import Reference

Analysis = Callable[[Workbook, Progress], Report]
_TYPING_PAUSE_MS = 200


class AnalysisDialog(QDialog):
    """A subclass lays out its controls with `lay_out`, and says through `analysis` what they ask for."""

    def __init__(
        self, window: QWidget, session: Session, view: WorkbookView, title: str, boxes: dict[str, RangeBox]
    ) -> None:
        super().__init__(window)
        self.setWindowTitle(title)
        self.session, self._view = session, view
        self.inputs, self.output, self.outcome = InputRanges(self, boxes), OutputOptions(), OutcomePanel()
        self.labels, self.include_filtered = (
            QCheckBox("&Labels"),
            QCheckBox("Include rows hidden by a filter"),
        )
        self.forget_answers = QPushButton("Forget My Answers", autoDefault=False)
        self.ok_button = QPushButton("OK", default=True)
        self.picker = RangePicker(
            self, view, [*boxes.values(), self.output.range_box], lambda: self.inputs.home, self._places
        )
        self.options = DataOptions()
        """The user's answers to questions, and Labels once they have set it by hand."""
        self._home_key: int | None = None
        self._table_book: Workbook | None = None
        self._plan: Plan | None = None
        self._revision = 0
        self.checks = Jobs(self, wait_seconds=0)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)

        self._pause.timeout.connect(self._check)
        for signal in (self.inputs.changed, self.output.changed, self.include_filtered.toggled):
            signal.connect(self.check_soon)
        self.labels.clicked.connect(lambda ticked: self._set_options(replace(self.options, labels=ticked)))
        self.forget_answers.clicked.connect(
            lambda: self._set_options(DataOptions(labels=self.options.labels))
        )
        self.outcome.answered.connect(self._answer)
        self.outcome.places_chosen.connect(session.show)
        self.ok_button.clicked.connect(self.accept)
        session.changed.connect(self._follow_workbook)
        QShortcut(QKeySequence("F1"), self, self._show_help)

    def analysis(self, options: DataOptions) -> Analysis:
        raise NotImplementedError

    def choose_suggested(self, table: Suggestion) -> None:
        raise NotImplementedError

    def lay_out(self, controls: QWidget) -> None:
        columns = QGroupBox("Or tick the columns")
        inside = QGridLayout(columns)
        inside.addWidget(self.inputs.list, 0, 0, 1, 2)
        for index, (text, ticked) in enumerate({"Tick All": True, "Untick All": False}.items()):
            inside.addWidget(button := QPushButton(text, autoDefault=False), 1, index)
            button.clicked.connect(partial(self.inputs.tick_all, ticked))
        columns.setMinimumWidth(20 * self.fontMetrics().height() - 40)
        self.inputs.list.setSizeAdjustPolicy(self.inputs.list.SizeAdjustPolicy.AdjustIgnored)

        buttons = QVBoxLayout()
        cancel, guide = QPushButton("Cancel", autoDefault=False), QPushButton("&Help", autoDefault=False)
        cancel.clicked.connect(self.reject)
        guide.clicked.connect(self._show_help)
        for button in (self.ok_button, cancel, guide):
            buttons.addWidget(button)
        buttons.addStretch()
        upper = QHBoxLayout()
        upper.addWidget(controls, 3)
        upper.addWidget(columns, 2)
        upper.addLayout(buttons)
        for widget in (self.include_filtered, self.forget_answers):
            self.outcome.top_row.addWidget(widget)
            widget.hide()
        layout = QVBoxLayout(self)
        layout.addLayout(upper)
        layout.addWidget(self.outcome, 1)

    def _show_help(self) -> None:
        show_help(self.parentWidget() or self, f"The {self.windowTitle()} dialog")

    def _places(self, box: RangeBox) -> list[Reference]:
        unused = box is self.output.range_box and not self.output.to_range.isChecked()
        return [] if unused else self.inputs.places(box)

    def start(self, then: Callable[[], object] | None = None) -> None:
        """Open on the table under the cursor. On the same table, or on none, the dialog stays as it was."""
        book, sheet, cursor = self.session.book, self._view.grid.sheet, self._view.grid.selection.cursor

        def found(table: Suggestion | None) -> None:
            known = self.inputs.table
            same = bool(
                known
                and table
                and sheet.key == self._home_key
                and table.table.area.intersection(known.table.area)
            )
            if self._home_key is not None and (same or table is None):
                self.reopen()
                return
            self._home_key, self.inputs.home, self._table_book = sheet.key, sheet.name, book
            self.options = DataOptions()
            self.inputs.show_table(table)
            if then:
                then()
            elif table:
                self.choose_suggested(table)
            self.labels.setChecked(bool(table and table.table.header is not None))
            self._present()

        self.session.jobs.run(
            "Finding the table", lambda _: suggest(book, sheet, *cursor), found, self.session.refused.emit
        )

    def reopen(self) -> None:
        home = next((sheet for sheet in self.session.book.sheets if sheet.key == self._home_key), None)
        if home:
            self._view.show_sheet(home)
        self._present()

    def _present(self) -> None:
        if self.picker.strip:
            self.picker.strip.accept()
        if not self.testAttribute(Qt.WidgetAttribute.WA_Moved):
            self.adjustSize()
            self._move_beside_the_data()
        self.show()
        self.activateWindow()
        self.inputs.boxes[0].setFocus()
        self._follow_workbook()
        self.picker.show_outlines()

    def _move_beside_the_data(self) -> None:
        grid, room = self._view.grid, self.screen().availableGeometry()
        corner = grid.mapToGlobal(QPoint(grid.width() - self.width() - 24, 8))
        self.move(
            max(corner.x(), room.left()), max(min(corner.y(), room.bottom() - self.height() - 40), room.top())
        )

    def _follow_workbook(self) -> None:
        """After an edit, ticked columns are found again by name, so added rows are not missed."""
        book = self.session.book
        home = next((sheet for sheet in book.sheets if sheet.key == self._home_key), None)
        if not self.picker.is_picking:
            return
        self.output.sheet_name.setPlaceholderText(book.free_sheet_name(self.windowTitle()))
        self._check_after(0)
        if home and book is not self._table_book:
            self._table_book, names, known = book, self.inputs.chosen_names(), self.inputs.table
            on_home = known is None or known.sheet == self.inputs.home
            self.inputs.home = home.name
            if known and on_home:

                def found(table: Suggestion | None) -> None:
                    self.inputs.show_table(table)
                    if names and not self.inputs.choose_by_name(names):
                        self.inputs.choose(
                            [[c for c in self.inputs.list.columns if c.name in role] for role in names]
                        )

                start = known.table.area
                self.session.jobs.run(
                    "Finding the table",
                    lambda _: suggest(book, home, start.top, start.left),
                    found,
                    self.session.refused.emit,
                )

    def _set_options(self, options: DataOptions) -> None:
        self.options = options
        self.forget_answers.setVisible(options != DataOptions(labels=options.labels))
        self._check_after(0)

    def _answer(self, choice: Choice) -> None:
        self._set_options(choice.applied_to(self.options))

    @property
    def is_checking(self) -> bool:
        return self._pause.isActive() or self.checks.busy

    def check_soon(self) -> None:
        self._check_after(_TYPING_PAUSE_MS)

    def _check_after(self, milliseconds: int) -> None:
        self._revision += 1
        self._plan = None
        self.checks.cancel()
        self.ok_button.setEnabled(True)
        self._pause.start(milliseconds)

    def _work(self) -> Callable[[Progress], Plan]:
        """The whole job, as the controls now describe it. It can run on any thread."""
        book, destination = self.session.book, self.output.destination(self.inputs.home)
        options = replace(
            self.options, sheet=self.inputs.home, include_filtered=self.include_filtered.isChecked()
        )
        analysis = self.analysis(options)
        return lambda progress: plan_output(
            book, analysis(book, stage(progress, 0, 0.8)), destination, stage(progress, 0.8, 1)
        )

    def _check(self) -> None:
        if not self.picker.is_picking:
            return
        revision = self._revision

        def if_current(show: Callable[..., None]) -> Callable[..., None]:
            return lambda outcome: show(outcome) if revision == self._revision else None

        self.outcome.show_checking()
        self._list_columns_of_picked_table()
        self.checks.run("Checking", self._work(), if_current(self._show_plan), if_current(self._show_problem))

    def _list_columns_of_picked_table(self) -> None:
        book, known = self.session.book, self.inputs.table
        place = next(iter(self.inputs.places(self.inputs.boxes[0])), None)
        sheet = place and book.find_sheet(place.sheet)
        if (
            place
            and sheet
            and not (known and known.sheet == sheet.name and known.table.area.intersection(place.area))
        ):
            row, column, _, _ = place.area
            self.checks.run(
                "Checking",
                lambda _: suggest(book, sheet, row, column),
                self.inputs.show_table,
                self._show_problem,
            )

    def _show_plan(self, plan: Plan) -> None:
        self._plan, data = plan, plan.report.data
        warnings = (
            [Note(plan.overwrites.message, (plan.overwrites.place,))]
            if plan.overwrites and plan.overwrites.place
            else []
        )
        self.outcome.show_outcome(f"{data.rows_used} will be used", [*warnings, *plan.report.notes])
        self.include_filtered.setVisible(data.has_filtered_rows)
        if self.options.labels is None:
            self.labels.setChecked(data.variables[0].source.block.header is not None)

    def _show_problem(self, problem: Problem) -> None:
        self.outcome.show_problem(problem)
        self.ok_button.setEnabled(False)
        self.include_filtered.setVisible(any(len(sheet.filtered_rows) for sheet in self.session.book.sheets))

    def accept(self) -> None:
        if self.session.jobs.busy:
            self.session.jobs.run("Finishing", lambda _: None, lambda _: self.accept(), self._show_problem)
        elif self._plan:
            self._carry_out(self._plan)
        else:
            self._pause.stop()
            self.checks.cancel()
            self.session.jobs.run(self.windowTitle(), self._work(), self._carry_out, self._show_problem)

    def _carry_out(self, plan: Plan) -> None:
        if not self.isVisible():
            return
        if plan.overwrites:
            self.session.show([plan.overwrites.place])
            if not ask(self, plan.overwrites.message, ["Overwrite"]):
                return
        super().accept()
        self.output.sheet_name.clear()
        if plan.in_new_workbook:
            self.session.new_window_requested.emit(Document(plan.edit.after))
        else:
            self.session.commit(plan.edit)

    def done(self, result: int) -> None:
        position = self.pos()
        super().done(result)
        self.move(position)
        self.picker.stop()
        self.checks.cancel()
        self._plan = None
        self._view.activateWindow()

    def dispose(self) -> None:
        self.reject()
        self.checks.close()
        self.deleteLater()

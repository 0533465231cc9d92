"""The Regression dialog, laid out as in Excel's Analysis ToolPak."""

from typing import Any

from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QGridLayout, QGroupBox, QLabel, QVBoxLayout, QWidget

from mlr_desktop.analysis.regression import run_regression
from mlr_desktop.analysis.request import DataOptions, RegressionRequest
from mlr_desktop.analysis.suggestion import Suggestion
from mlr_desktop.report.regression import regression_report
from mlr_desktop.ui.dialogs.analysis_dialog import Analysis, AnalysisDialog
from mlr_desktop.ui.dialogs.range_box import RangeBox
from mlr_desktop.ui.session import Session
from mlr_desktop.ui.theme import X_COLOR, Y_COLOR
from mlr_desktop.ui.workbook_view import WorkbookView

_USUAL_CONFIDENCE = 95.0
_SETTINGS_KEY = "regression"


class _PercentBox(QDoubleSpinBox):
    def __init__(self) -> None:
        super().__init__(decimals=4, minimum=0.0001, maximum=99.9999, suffix=" %")
        self.setAccessibleName("Confidence level")
        self.setValue(_USUAL_CONFIDENCE)

    def textFromValue(self, value: float) -> str:
        return self.locale().toString(value, "g", 6)


class RegressionDialog(AnalysisDialog):
    def __init__(self, window: QWidget, session: Session, view: WorkbookView) -> None:
        boxes = {"Y": RangeBox("Input Y Range", Y_COLOR), "X": RangeBox("Input X Range", X_COLOR)}
        super().__init__(window, session, view, "Regression", boxes)
        self.y_box, self.x_box = boxes.values()
        self.own_confidence, self.confidence = QCheckBox("Con&fidence Level:"), _PercentBox()
        self.constant_is_zero = QCheckBox("Constant is &Zero")
        self.extras = {
            "residuals": QCheckBox("&Residuals"),
            "residual_plots": QCheckBox("Resi&dual Plots"),
            "standardized_residuals": QCheckBox("S&tandardized Residuals"),
            "line_fit_plots": QCheckBox("L&ine Fit Plots"),
            "normal_probability_plots": QCheckBox("&Normal Probability Plots"),
        }
        self.lay_out(self._controls())
        self._recall_options()
        self.confidence.valueChanged.connect(lambda: self.own_confidence.setChecked(True))
        self.confidence.valueChanged.connect(self.check_soon)
        for box in (self.own_confidence, self.constant_is_zero, *self.extras.values()):
            box.toggled.connect(self.check_soon)
        self.accepted.connect(self._remember_options)

    def _controls(self) -> QWidget:
        inputs = QGroupBox("Input")
        grid = QGridLayout(inputs)
        for row, (text, box) in enumerate(
            {"Input &Y Range:": self.y_box, "Input &X Range:": self.x_box}.items()
        ):
            grid.addWidget(label := QLabel(text), row, 0)
            label.setBuddy(box)
            grid.addWidget(box, row, 1)
        for index, widget in enumerate(
            (self.labels, self.constant_is_zero, self.own_confidence, self.confidence)
        ):
            grid.addWidget(widget, 2 + index // 2, index % 2)
        self.y_box.setMinimumWidth(self.fontMetrics().horizontalAdvance("$B$1:$D$1000,$F$1:$F$1000") + 20)

        residuals, probability = QGroupBox("Residuals"), QGroupBox("Normal Probability")
        *of_residuals, of_probability = self.extras.values()
        grid = QGridLayout(residuals)
        for index, tick in enumerate(of_residuals):
            grid.addWidget(tick, index // 2, index % 2)
        QVBoxLayout(probability).addWidget(of_probability)

        controls = QWidget()
        column = QVBoxLayout(controls)
        column.setContentsMargins(0, 0, 0, 0)
        for group in (inputs, self.output, residuals, probability):
            column.addWidget(group)
        return controls

    def request(self, options: DataOptions) -> RegressionRequest:
        ticks: dict[str, Any] = {name: box.isChecked() for name, box in self.extras.items()}
        return RegressionRequest(
            self.y_box.text,
            (self.x_box.text,),
            options,
            self.constant_is_zero.isChecked(),
            self.confidence.value() if self.own_confidence.isChecked() else _USUAL_CONFIDENCE,
            **ticks,
        )

    def analysis(self, options: DataOptions) -> Analysis:
        request = self.request(options)
        return lambda book, progress: regression_report(run_regression(book, request, progress), progress)

    def choose_suggested(self, table: Suggestion) -> None:
        self.inputs.choose([[table.y] if table.y else [], table.x])

    def open_on_cursor(self, request: RegressionRequest | None = None) -> None:
        def load() -> None:
            assert request
            self.inputs.choose_by_name([[request.y], request.x])
            for name, box in self.extras.items():
                box.setChecked(getattr(request, name))

        self.start(load if request else None)

    def _recall_options(self) -> None:
        """Constant is Zero is not carried over to other workbooks, where it would quietly change the fit."""
        stored = self.session.settings.options(_SETTINGS_KEY)
        for name, box in self.extras.items():
            box.setChecked(stored.get(name) is True)
        if isinstance(confidence := stored.get("confidence"), float):
            self.confidence.setValue(confidence)
            self.own_confidence.setChecked(confidence != _USUAL_CONFIDENCE)

    def _remember_options(self) -> None:
        request = self.request(self.options)
        names = "confidence", *self.extras
        self.session.settings.remember_options(
            _SETTINGS_KEY, {name: getattr(request, name) for name in names}
        )

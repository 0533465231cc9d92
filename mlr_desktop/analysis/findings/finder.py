"""Gathers the findings of one result."""

from mlr_desktop.analysis.findings import overview
from mlr_desktop.analysis.findings.drivers import drivers_chart, rank_drivers
from mlr_desktop.analysis.findings.effects import effects_of
from mlr_desktop.analysis.findings.parts import Findings
from mlr_desktop.analysis.regression import RegressionResult
from mlr_desktop.stats.arrays import quietly
from mlr_desktop.workbook.progress import Progress, unwatched


@quietly
def find(result: RegressionResult, progress: Progress = unwatched) -> Findings:
    model = result.model
    drivers, note = rank_drivers(model, lambda: progress(0.1))
    shares = dict(drivers)
    effects = sorted(effects_of(model), key=lambda effect: (not effect.clear, -shares.get(effect.name, 0)))
    accuracy = overview.accuracy(model)
    return Findings(
        overview.headline(model, accuracy, drivers, effects),
        overview.equation(model),
        overview.summary(model, accuracy),
        effects,
        drivers,
        note,
        [],
        drivers_chart(model, drivers),
    )

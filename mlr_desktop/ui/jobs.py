"""Runs work off the UI thread, one job after another, with progress and Cancel."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from mlr_desktop.workbook.problems import Problem
from mlr_desktop.workbook.progress import Cancelled, Progress

Result = TypeVar("Result")

# Most jobs end within this wait, and so never flash a progress bar.
_BRIEF_SECONDS = 0.03


@dataclass(eq=False)
class Job:
    label: str
    work: Callable[[Progress], Any]
    done: Callable[[Any], object]
    failed: Callable[[Problem], object]
    share: float = 0.0
    cancelled: bool = False
    outcome: Any = None
    ended: threading.Event = field(default_factory=threading.Event)

    def report(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = share


class Jobs(QObject):
    """`work` runs on another thread and must touch no widget. `done` and `failed` run on the UI thread."""

    busy_changed = Signal()
    _ended = Signal(object)

    def __init__(self, parent: QObject, wait_seconds: float = _BRIEF_SECONDS) -> None:
        super().__init__(parent)
        self.current: Job | None = None
        self._waiting: deque[Job] = deque()
        self._wait_seconds = wait_seconds
        self._ended.connect(self._finish, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self.current is not None

    def run(
        self,
        label: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        failed: Callable[[Problem], object],
    ) -> None:
        self._waiting.append(Job(label, work, done, failed))
        self._start_next()

    def cancel(self) -> None:
        """Drop the waiting jobs, and ask the running one to stop. If it finishes all the same, it counts."""
        self._waiting.clear()
        if self.current:
            self.current.cancelled = True

    def close(self) -> None:
        """Stop for good, and deliver nothing more."""
        self.cancel()
        job, self.current = self.current, None
        if job:
            job.ended.wait()

    def _start_next(self) -> None:
        if self.current or not self._waiting:
            return
        job = self.current = self._waiting.popleft()
        threading.Thread(target=self._work, args=(job,), name=job.label).start()
        if job.ended.wait(self._wait_seconds):
            self._finish(job)
        else:
            self.busy_changed.emit()

    def _work(self, job: Job) -> None:
        try:
            job.outcome = job.work(job.report)
        except MemoryError:
            job.outcome = Problem(
                "There is not enough memory for this. Close other programs, or use less data."
            )
        except BaseException as error:
            job.outcome = error
        self._ended.emit(job)
        job.ended.set()

    def _finish(self, job: Job) -> None:
        if job is not self.current:
            return
        self.current = None
        self.busy_changed.emit()
        outcome, job.outcome = job.outcome, None
        try:
            if isinstance(outcome, Problem):
                job.failed(outcome)
            elif not isinstance(outcome, BaseException):
                job.done(outcome)
            elif not isinstance(outcome, Cancelled):
                raise outcome
        finally:
            self._start_next()

"""Kills the application at random moments, and checks the file and the work that can be recovered."""

import os
import random
import shutil
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from mlr_desktop.document.document import Document
from mlr_desktop.document.drafts import all_drafts
from mlr_desktop.workbook.cells import Kind
from tests.benchmarks.data import numbers, table_file
from tests.support import ROOT

TARGET_SECONDS = 5
_COLUMNS = 20
_PATIENCE_SECONDS = 60


class Crash(NamedTuple):
    rows: int
    during_save: bool
    entries_kept: int
    seconds_lost: float


def _wait_for(condition, process):
    end = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        assert process.poll() is None and time.monotonic() < end, "the application stopped working"
        time.sleep(0.002)


def _entries_in(document, rows):
    """How many typed numbers the workbook has. It must have them without a gap, and all of its data."""
    sheet = document.workbook.sheets[0]
    found = {i: column.values[column.kinds == Kind.NUMBER] for i, column in sheet.columns.items()}
    assert np.array_equal([found[index] for index in range(_COLUMNS)], numbers(rows, _COLUMNS))
    typed = found.get(_COLUMNS + 1, np.empty(0))
    assert np.array_equal(typed, np.arange(len(typed)) + 1)
    return len(typed)


def crash(folder, rows, seed, seconds, *, in_save):
    """Let someone work for so many seconds, then kill the process at once, or during the next save."""
    home = folder / f"crash {seed}"
    home.mkdir()
    path, log = shutil.copyfile(table_file(folder, rows, _COLUMNS, ".xlsx"), home / "book.xlsx"), home / "log"
    own = {"QT_QPA_PLATFORM": "offscreen", "XDG_DATA_HOME": str(home / "data")}
    command = [sys.executable, "-m", "tests.benchmarks.typist", path, log, str(seed)]
    with subprocess.Popen(command, cwd=ROOT, env=os.environ | own, stderr=subprocess.DEVNULL) as process:
        try:
            _wait_for(lambda: log.exists() and log.stat().st_size, process)
            time.sleep(seconds)
            if in_save:
                log.with_suffix(".save").touch()
                _wait_for(lambda: any(home.glob(".*.saving")), process)
                time.sleep(random.Random(seed).uniform(0, rows * 1e-5))
            assert process.poll() is None, "the application stopped by itself"
        finally:
            process.kill()
            killed_at = time.time()
    with zipfile.ZipFile(path) as archive:
        assert archive.testzip() is None
    drafts = [draft for app_data in home.glob("data/*") for draft in all_drafts(app_data) if draft.kept_at]
    documents = [Document.open(path), *(Document.recover(draft.folder) for draft in drafts)]
    kept = max(_entries_in(document, rows) for document in documents)
    lost = [float(line.split()[1]) for line in log.read_text().splitlines()[kept:]]
    outcome = Crash(rows, any(home.glob(".*.saving")), kept, killed_at - min(lost, default=killed_at))
    shutil.rmtree(home)
    return outcome


def run(folder, kills=100):
    if sys.platform != "linux":
        print("\nThe crash benchmark needs Linux, where it can give the application its own data folder.")
        return

    def trial(seed, rows, longest):
        return crash(folder, rows, seed, random.Random(-seed).uniform(0, longest), in_save=seed % 2 == 1)

    table_file(folder, 5_000, _COLUMNS, ".xlsx")
    large = kills // 10
    with ThreadPoolExecutor(3) as pool:
        small_crashes = list(pool.map(lambda seed: trial(seed, 5_000, 7), range(large, kills)))
    large_crashes = [trial(seed, 100_000, 12) for seed in range(large)]
    print(f"\n{kills} kills, and no damaged file. The target for lost work is {TARGET_SECONDS} s.")
    for crashes in (small_crashes, large_crashes):
        print(
            f"{crashes[0].rows:>8,} x {_COLUMNS}: {len(crashes)} kills, "
            f"{sum(crash.during_save for crash in crashes)} with a save half written, "
            f"at most {max(crash.seconds_lost for crash in crashes):.1f} s lost"
        )

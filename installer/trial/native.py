"""A shorter trial for Windows and macOS themselves, where no keys are sent.

It installs for the current user, so it is meant for a throwaway machine.
"""

import os
import subprocess
import time
from functools import partial
from pathlib import Path

from installer.macos import APP
from installer.project import COMMAND, NAME, VERSION
from installer.tools import run
from installer.trial import longley
from installer.trial.checks import built, check, wait_for
from installer.windows import SETUP


def try_windows(dist: Path, work: Path, evidence: Path) -> None:
    run(built(dist, SETUP), "/S")
    app_data = Path(os.environ["LOCALAPPDATA"])
    installed = app_data / "Programs" / NAME
    folder = longley.write_files(evidence)
    longley.check_command_line(partial(run, installed / f"{COMMAND}.exe"), str(folder))
    program = subprocess.Popen([installed / f"{NAME}.exe", folder / longley.WORKBOOK])
    _check_it_opens(app_data / NAME)
    program.kill()
    program.wait()
    run(installed / "Uninstall.exe", "/S")
    wait_for(lambda: not installed.exists(), "the program to be removed")


def try_macos(dist: Path, work: Path, evidence: Path) -> None:
    volume = work / "mounted"
    run("hdiutil", "attach", "-nobrowse", "-mountpoint", volume, built(dist, f"MLR-Desktop-{VERSION}-*.dmg"))
    try:
        run("codesign", "--verify", "--deep", "--strict", volume / APP)
        folder, command = longley.write_files(evidence), volume / APP / "Contents/MacOS" / COMMAND
        longley.check_command_line(partial(run, command), str(folder))
        program = subprocess.Popen([command])
        time.sleep(10)
        # As Finder does it: the file goes to the running program as an event.
        run("open", "-a", volume / APP, folder / longley.WORKBOOK)
        _check_it_opens(Path.home() / "Library/Application Support" / NAME)
        program.kill()
        program.wait()
    finally:
        run("hdiutil", "detach", "-force", volume)


def _check_it_opens(app_data: Path) -> None:
    """A workbook joins the recent files only after the window has shown it."""
    settings = app_data / "settings.json"
    wait_for(lambda: settings.exists() and "2024.xlsx" in settings.read_text("utf-8"), "the workbook to open")
    check(not (app_data / "errors.log").exists(), "the window opens the workbook without an error")

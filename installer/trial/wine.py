"""Tries the Windows setup program in a fresh Wine prefix.

Wine comes from a Debian 13 root, because Qt does not start in the Wine 8 of Debian 12.
"""

import re
import shutil
import subprocess
from pathlib import Path, PureWindowsPath

from installer.project import COMMAND, NAME
from installer.pythons import WINE_OVERRIDES, add_c_library
from installer.tools import Argument, emptied, run, step
from installer.trial import longley
from installer.trial.checks import built, check, wait_for
from installer.trial.debian_root import HOME, USER, DebianRoot
from installer.trial.job import do_main_job
from installer.trial.screen import Screen, virtual_screen
from installer.windows import SETUP

_PACKAGES = "wine", "wine64", "fonts-wine", "fonts-dejavu-core", "fonts-crosextra-carlito", "fonts-liberation"
_PROFILE = f"C:/users/{USER}"
_PROGRAM_FOLDER = f"AppData/Local/Programs/{NAME}"
_CLASSES = r"HKCU\Software\Classes"
_EXCEL_CLASS = "Excel.Sheet.12"
_REFUSED = 2


class Prefix:
    def __init__(self, root: DebianRoot, screen: Screen) -> None:
        self.root, self.screen = root, screen
        self.profile = root.home / ".wine/drive_c/users" / USER
        self.program_folder = self.profile / _PROGRAM_FOLDER

    def command(self, *command: Argument, debug: str = "-all") -> list[Argument]:
        settings = (
            f"DISPLAY={self.screen.display}",
            f"WINEDEBUG={debug}",
            f"WINEDLLOVERRIDES={WINE_OVERRIDES}",
        )
        return self.root.user_command(*settings, *command)

    def wine(self, *command: Argument) -> str:
        return run(*self.command("wine", *command))

    def registry(self) -> str:
        return self.wine("reg", "query", r"HKCU\Software", "/s")

    def shortcuts(self) -> set[str]:
        return {file.parent.name for file in self.profile.rglob(f"{NAME}.lnk")}


def try_setup(dist: Path, work: Path, evidence: Path) -> None:
    setup = built(dist, SETUP)
    root = DebianRoot.kept(work, "trixie", _PACKAGES)
    shutil.copy(setup, emptied(root.home))
    root.give_to_user(root.home)
    with virtual_screen(evidence) as screen:
        prefix = Prefix(root, screen)
        try:
            step("Making a Wine prefix")
            prefix.wine("winecfg", "/v", "win10")
            run(*prefix.command("wineserver", "--wait"))
            add_c_library(work / "windows", root.home / ".wine")
            prefix.wine("reg", "add", rf"{_CLASSES}\.xlsx", "/ve", "/d", _EXCEL_CLASS, "/f")
            _install_by_hand(prefix)
            _upgrade(prefix)
            _uninstall(prefix, _use(prefix))
        finally:
            subprocess.run(prefix.command("wineserver", "--kill"), check=False)


def _excel_keeps_its_files(prefix: Prefix) -> bool:
    return _EXCEL_CLASS in prefix.wine("reg", "query", rf"{_CLASSES}\.xlsx", "/ve")


def _install_by_hand(prefix: Prefix) -> None:
    screen, title = prefix.screen, f"^{NAME} Setup"
    setup = subprocess.Popen(prefix.command("wine", f"{HOME}/{SETUP}"))
    screen.focus(title)
    screen.press("Down", "space")
    screen.photograph("0-setup")
    screen.press("Return")
    wait_for(lambda: len(prefix.shortcuts()) == 2, "the shortcuts")
    screen.focus(title)
    screen.photograph("0-setup-finished")
    screen.press("Return")
    screen.focus(f"^{NAME}$")
    screen.photograph("0-start-screen")
    screen.press("ctrl+q")
    screen.wait_until_gone(f"^{NAME}$")
    check(setup.wait() == 0, "setup finishes, and starts the program")
    check(prefix.shortcuts() == {"Programs", "Desktop"}, "the Start menu and the desktop have a shortcut")
    for suffix in (".xlsx", ".csv"):
        offers = prefix.wine("reg", "query", rf"{_CLASSES}\{suffix}\OpenWithProgids")
        check("MLRDesktop.Workbook" in offers, f'"Open with" is registered for {suffix}')
    check(_excel_keeps_its_files(prefix), "xlsx still belongs to Excel")
    check(not list(prefix.program_folder.rglob("Qt*Network*")), "Qt's network library is not shipped")


def _upgrade(prefix: Prefix) -> None:
    (outdated := prefix.program_folder / "_internal" / "outdated.dll").touch()
    (prefix.program_folder / "My notes.txt").touch()
    run(*prefix.command("wineserver", "--wait"))
    prefix.wine(f"{HOME}/{SETUP}", "/S")
    check(not outdated.exists(), "installing again replaces the old program whole")


def _use(prefix: Prefix) -> Path:
    folder, inside = longley.write_files(prefix.profile), f"{_PROFILE}/{longley.FOLDER}"
    prefix.root.give_to_user(folder)
    console = f"{_PROFILE}/{_PROGRAM_FOLDER}/{COMMAND}.exe"
    longley.check_command_line(lambda *arguments: prefix.wine(console, *arguments), inside)
    log = prefix.screen.evidence / "sockets.log"

    def open_with(name: str) -> subprocess.Popen[bytes]:
        """Wine's shell ignores the user's own file classes, so the registered command is looked up here."""
        entry = prefix.wine("reg", "query", rf"{_CLASSES}\MLRDesktop.Workbook\shell\open\command", "/ve")
        file = str(PureWindowsPath(inside, name))
        start = "wine", *(word.replace("%1", file) for word in re.findall(r'"(.*?)"', entry))
        with log.open("ab") as output:
            return subprocess.Popen(prefix.command(*start, debug="-all,trace+winsock"), stderr=output)

    def try_upgrading() -> None:
        status = subprocess.run(prefix.command("wine", f"{HOME}/{SETUP}", "/S"), check=False).returncode
        check(status == _REFUSED, "setup leaves a running program alone")

    do_main_job(prefix.screen, folder, open_with, try_upgrading)
    calls = log.read_text(errors="replace")
    # Python starts the socket library on import, which shows that the tracing works.
    check("WSAStartup" in calls and "WSASocket" not in calls, "no network socket was opened")
    check(not list(prefix.profile.rglob("errors.log")), "no error was logged")
    return folder


def _uninstall(prefix: Prefix, documents: Path) -> None:
    prefix.wine(f"{_PROFILE}/{_PROGRAM_FOLDER}/Uninstall.exe", "/S")
    run(*prefix.command("wineserver", "--wait"))
    left = [file.name for file in prefix.program_folder.iterdir()]
    check(left == ["My notes.txt"], "uninstalling leaves only the user's file in the program's folder")
    check((documents / longley.WORKBOOK).exists(), "the user's workbook is kept")
    check(not prefix.shortcuts(), "the shortcuts are gone")
    registry = prefix.registry()
    check("MLRDesktop" not in registry and f"{NAME}.exe" not in registry, "the registry entries are gone")
    check(_excel_keeps_its_files(prefix), "xlsx still belongs to Excel")

"""Tries the .deb in a bare Debian 12 root."""

import shutil
from pathlib import Path
from subprocess import Popen

from installer.project import COMMAND, VERSION
from installer.tools import require, run, step
from installer.trial import longley
from installer.trial.checks import built, check
from installer.trial.debian_root import HOME, DebianRoot
from installer.trial.job import do_main_job
from installer.trial.screen import virtual_screen


def try_package(dist: Path, work: Path, evidence: Path) -> None:
    require({"strace": "Debian's strace", "desktop-file-validate": "Debian's desktop-file-utils"})
    package = built(dist, f"{COMMAND}_{VERSION}_*.deb")
    root = DebianRoot.kept(work, "bookworm").fresh_copy(work / "debian-trial")
    step("Installing the package")
    shutil.copy(package, root.folder / "tmp")
    root.as_root("apt-get", "update")
    root.as_root("apt-get", "install", "--yes", "--no-install-recommends", f"/tmp/{package.name}")
    entry = root.folder / f"usr/share/applications/{COMMAND}.desktop"
    check("error" not in run("desktop-file-validate", entry), "the menu entry is valid")
    check(not list(root.folder.glob("usr/bin/python*")), "the system has no Python")

    folder, inside = longley.write_files(root.home), f"{HOME}/{longley.FOLDER}"
    root.give_to_user(folder)
    longley.check_command_line(lambda *arguments: run(*root.user_command(COMMAND, *arguments)), inside)
    log = evidence / "sockets.log"
    tracing = "strace", "--follow-forks", "--seccomp-bpf", "--trace=socket", "-A", "--output", log
    with virtual_screen(evidence) as screen:

        def open_file(name: str) -> Popen[bytes]:
            command = root.user_command(f"DISPLAY={screen.display}", COMMAND, f"{inside}/{name}")
            return Popen([*tracing, *command])

        do_main_job(screen, folder, open_file, None)
    sockets = log.read_text()
    # The local socket to the screen shows that the tracing works.
    check("AF_UNIX" in sockets and "AF_INET" not in sockets, "no network socket was opened")
    check(not list(root.home.rglob("errors.log")), "no error was logged")

    root.as_root("apt-get", "purge", "--yes", COMMAND)
    left = [path for top in ("opt", "usr") for path in (root.folder / top).rglob(f"{COMMAND}*")]
    check(not left, "uninstalling leaves nothing of the program")
    check((folder / longley.WORKBOOK).exists(), "the user's workbook is kept")

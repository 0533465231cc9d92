"""The Python that a build is frozen with: this system's own, or a Windows one under Wine."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from installer.pins import parse_pins, pins_for, unpinned
from installer.project import COMMAND, HERE, PYTHON_VERSION, ROOT
from installer.tools import Argument, emptied, require, run, step

UV = os.environ.get("UV", "uv")
WINE_TOOLS = {
    "wine": "Debian's wine and wine64",
    "wineserver": "Debian's wine",
    "micromamba": "from conda-forge; it fetches a Windows Python",
}
# Wine would otherwise offer to download .NET and a browser, and add entries to the real menu.
WINE_OVERRIDES = "mscoree,mshtml,winemenubuilder.exe=;ucrtbase=n,b"


@dataclass(frozen=True)
class Python:
    work: Path
    command: list[Argument]
    location: list[Argument]
    """Tells uv where the packages are."""
    platform: list[Argument] = field(default_factory=list)
    """Tells uv which wheels to choose."""
    env: dict[str, str] = field(default_factory=dict)

    def install(self, system: str) -> None:
        """The project as its wheel has it, and PyInstaller."""
        step("Installing the pinned packages")
        pins, constraints = pins_for(system), self.work / "constraints.txt"
        constraints.write_text("".join(f"{name}=={version}\n" for name, version in pins.items()), "utf-8")
        wheels = emptied(self.work / "wheel")
        run(UV, "build", "--wheel", "--build-constraints", constraints, "--out-dir", wheels, ROOT)
        wanted = "--reinstall-package", COMMAND, *wheels.glob("*.whl"), "pyinstaller"
        choice = "--exact", "--only-binary", ":all:", "--constraints", constraints, *self.platform
        run(UV, "pip", "install", *self.location, *choice, *wanted)
        installed = parse_pins(run(UV, "pip", "list", "--format", "freeze", *self.location))
        if loose := unpinned(installed, pins):
            raise SystemExit(f"Add a pin to constraints.txt for: {', '.join(loose)}.")

    def freeze(self, system: str, identity: str = "") -> Path:
        """The folder that holds the frozen program. The icons are left in `icons` beside it."""
        self.install(system)
        step("Freezing the program")
        frozen = emptied(self.work / "frozen")
        # Relative paths mean the same under Wine.
        folders = "--distpath", frozen.name, "--workpath", "pyinstaller"
        command = *self.command, "-m", "PyInstaller", "--noconfirm", *folders, HERE / "frozen.spec"
        run(*command, env={**self.env, "MLR_CODESIGN_IDENTITY": identity}, cwd=self.work)
        return frozen


def native_python(work: Path) -> Python:
    require({UV: "pip install uv"})
    folder = work / "python"
    run(UV, "venv", "--no-project", "--allow-existing", "--python", PYTHON_VERSION, folder)
    program = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    return Python(work, [program], ["--python", program])


def add_c_library(work: Path, prefix: Path) -> None:
    """Microsoft's, as every Windows has it. numpy needs functions that Wine's own lacks."""
    shutil.copy(work / "python/ucrtbase.dll", prefix / "drive_c/windows/system32")


@contextmanager
def wine_python(work: Path) -> Iterator[Python]:
    require({UV: "pip install uv", **WINE_TOOLS})
    folder, prefix = work / "python", work / "wine"
    if not folder.exists():
        step("Fetching a Windows Python")
        source = "--platform", "win-64", "--override-channels", "--channel", "conda-forge"
        run("micromamba", "create", "--yes", "--prefix", folder, *source, f"python={PYTHON_VERSION}")
        # These are laid out for Linux, and under Wine `lib` would hide `Lib`.
        for name in ("lib", "bin"):
            shutil.rmtree(folder / name, ignore_errors=True)
    env = {"WINEPREFIX": str(prefix), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": WINE_OVERRIDES, "DISPLAY": ""}
    try:
        if not prefix.exists():
            step("Making a Wine prefix")
            run("wine", "winecfg", "/v", "win10", env=env)
            run("wineserver", "--wait", env=env)
            add_c_library(work, prefix)
        yield Python(
            work,
            ["wine", folder / "python.exe"],
            ["--target", folder / "Lib/site-packages"],
            ["--python-platform", "x86_64-pc-windows-msvc", "--python-version", PYTHON_VERSION],
            {**env, "WINEPATH": f"Z:{folder}/Library/bin"},
        )
    finally:
        run("wineserver", "--wait", env=env)

"""The Windows setup program, built on Windows or through Wine."""

import re
import sys
from pathlib import Path

from installer.project import COMMAND, FILE_TYPES, HERE, NAME, SUMMARY, VERSION, within_limit
from installer.pythons import WINE_TOOLS, native_python, wine_python
from installer.tools import require, run, step

SETUP = f"MLR-Desktop-{VERSION}-Setup.exe"
_MOST_MEGABYTES = 90
_TIMESTAMP_SERVER = "http://timestamp.digicert.com"


def four_numbers(version: str) -> tuple[int, ...]:
    """Windows has no place for the "rc1" of 1.2rc1."""
    numbers = re.split(r"[^\d.]", version)[0].strip(".").split(".")
    return (*map(int, numbers), 0, 0, 0)[:4]


def build(work: Path, dist: Path, thumbprint: str) -> Path:
    on_windows = sys.platform == "win32"
    require(
        {
            "makensis": "NSIS 3.08 or later (Debian's nsis)",
            **({} if on_windows else WINE_TOOLS),
            **({"signtool": "the Windows SDK; signing needs Windows"} if thumbprint else {}),
        }
    )
    if on_windows:
        folder = native_python(work).freeze("windows") / COMMAND
    else:
        with wine_python(work) as python:
            folder = python.freeze("windows") / COMMAND
    setup = dist / SETUP
    definitions = {
        "NAME": NAME,
        "COMMAND": COMMAND,
        "SUMMARY": SUMMARY,
        "VERSION": VERSION,
        "FOUR_NUMBERS": ".".join(map(str, four_numbers(VERSION))),
        "FILE_TYPES": _write_file_types(work),
        "FILES": folder / "*",
        "KILOBYTES": sum(file.stat().st_size for file in folder.rglob("*")) // 1024,
        "ICON": work / "icons" / "app.ico",
        "SETUP": setup,
        # NSIS for Windows comes with the 32-bit form only, and 64-bit Wine cannot run that.
        "TARGET": "x86-unicode" if on_windows else "amd64-unicode",
    }
    if thumbprint:
        sign = f"signtool sign /sha1 {thumbprint} /fd sha256 /td sha256 /tr {_TIMESTAMP_SERVER}"
        run(*sign.split(), *folder.glob("*.exe"))
        definitions["SIGN"] = sign
    step("Packing the setup program")
    run(
        "makensis", "-V2", *(f"-D{name}={value}" for name, value in definitions.items()), HERE / "windows.nsi"
    )
    return within_limit(setup, _MOST_MEGABYTES)


def _write_file_types(work: Path) -> Path:
    calls = "".join(f"  !insertmacro ${{ACTION}} .{suffix}\n" for suffix in FILE_TYPES)
    file = work / "file-types.nsh"
    file.write_text(f"!macro EachFileType ACTION\n{calls}!macroend\n", "utf-8")
    return file

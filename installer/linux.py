"""The Debian package."""

import os
import platform
import shutil
from collections.abc import Iterable
from pathlib import Path

from installer.contents import Entry
from installer.project import COMMAND, FILE_TYPES, NAME, ROOT, SUMMARY, VERSION, within_limit
from installer.pythons import native_python
from installer.tools import emptied, require, run, step
from mlr_desktop.document.notices import NOTICES_FILE

_MOST_MEGABYTES = 110
_SYSTEM_FOLDERS = "/lib/", "/lib64/", "/usr/lib/"
# A bare system has no font at all. Carlito has the widths of Calibri, which most workbooks use.
_FONTS = "fonts-crosextra-carlito, fonts-dejavu-core"

DESKTOP_ENTRY = f"""[Desktop Entry]
Type=Application
Name={NAME}
GenericName=Regression Analysis
Comment={SUMMARY}
Exec={COMMAND} %F
Icon={COMMAND}
Terminal=false
Categories=Office;Spreadsheet;
Keywords=regression;statistics;Excel;
MimeType={";".join(FILE_TYPES.values())};
StartupWMClass={NAME}
"""


def without_system_libraries(entries: Iterable[Entry]) -> list[Entry]:
    """The package depends on these instead, so that they get the system's security updates."""
    return [
        (name, source, kind)
        for name, source, kind in entries
        if not (kind == "BINARY" and source.startswith(_SYSTEM_FOLDERS) and "python" not in source)
    ]


def build(work: Path, dist: Path, gpg_key: str) -> Path:
    if platform.system() != "Linux":
        raise SystemExit("The Debian package can be built only on Linux.")
    require(
        {
            "dpkg-deb": "Debian's dpkg",
            "dpkg-shlibdeps": "Debian's dpkg-dev",
            "objdump": "Debian's binutils",
            **({"gpg": "Debian's gnupg"} if gpg_key else {}),
        }
    )
    os.umask(0o022)
    frozen = native_python(work).freeze("linux") / COMMAND
    step("Packing the Debian package")
    tree = emptied(work / "package")
    program = shutil.move(frozen, _placed(tree, f"opt/{COMMAND}"))
    _placed(tree, f"usr/bin/{COMMAND}").symlink_to(f"/opt/{COMMAND}/{COMMAND}")
    _placed(tree, f"usr/share/applications/{COMMAND}.desktop").write_text(DESKTOP_ENTRY, "utf-8")
    for source, name in (
        (ROOT / "resources/icons/app.svg", f"icons/hicolor/scalable/apps/{COMMAND}.svg"),
        (work / "icons/app.png", f"icons/hicolor/256x256/apps/{COMMAND}.png"),
        (work / NOTICES_FILE, f"doc/{COMMAND}/copyright"),
    ):
        shutil.copyfile(source, _placed(tree, f"usr/share/{name}"))
    architecture = run("dpkg", "--print-architecture").strip()
    control = {
        "Package": COMMAND,
        "Version": VERSION,
        "Architecture": architecture,
        "Maintainer": f"The {NAME} authors",
        "Installed-Size": sum(file.lstat().st_size for file in tree.rglob("*")) // 1024,
        "Depends": f"{_libraries_needed(program, work)}, {_FONTS}",
        "Section": "math",
        "Priority": "optional",
        "Description": f"{SUMMARY}\n Opens a workbook, runs a regression and saves the results into it.",
    }
    _placed(tree, "DEBIAN/control").write_text("".join(f"{k}: {v}\n" for k, v in control.items()), "utf-8")
    package = dist / f"{COMMAND}_{VERSION}_{architecture}.deb"
    run("dpkg-deb", "--root-owner-group", "-Zzstd", "-z12", "--build", tree, package)
    if gpg_key:
        run("gpg", "--batch", "--yes", "--armor", "--local-user", gpg_key, "--detach-sign", package)
    return within_limit(package, _MOST_MEGABYTES)


def _placed(tree: Path, name: str) -> Path:
    path = tree / name
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _libraries_needed(program: Path, work: Path) -> str:
    """The Debian packages that the program's files link to."""
    libraries = [file for file in program.rglob("*.so*") if not file.is_symlink()]
    own_folders = {f"-l{library.parent}" for library in libraries}
    _placed(work, "debian/control").touch()  # The tool insists on one.
    options = "-O", "--ignore-missing-info", *own_folders
    found = run("dpkg-shlibdeps", *options, program / COMMAND, *libraries, cwd=work)
    return found.strip().removeprefix("shlibs:Depends=")

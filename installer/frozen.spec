"""PyInstaller's recipe for all three systems. It freezes the installed wheel, not the checkout."""

import os
import sys
from functools import cache
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

sys.path.append(str(Path(SPECPATH).parent))

import mlr_desktop
from installer import contents, linux, macos
from installer.icons import write_icons
from installer.project import COMMAND, NAME
from installer.shipped_notices import shipped_notices
from mlr_desktop.document.notices import NOTICES_FILE
from mlr_desktop.document.resources import resource

icons = Path("icons").absolute()
write_icons(resource("icons/app.svg"), icons)

analysis = Analysis(
    [str(Path(mlr_desktop.__file__).with_name("__main__.py"))],
    hiddenimports=[
        module
        for package in contents.WHOLE_PACKAGES
        for module in collect_submodules(package, lambda name: ".resources." not in name)
    ],
    datas=collect_data_files("mlr_desktop"),
    excludes=contents.UNUSED_MODULES,
)
files = contents.trimmed(
    analysis.binaries + analysis.datas, cache(lambda source: [name for name, _ in get_imports(source)])
)
if sys.platform == "linux":
    files = linux.without_system_libraries(files)
if network := [name for name, _, _ in files if contents.qt_library(name) == "Network"]:
    raise SystemExit(f"Something now links to Qt's network library: {network}")

notices = Path(NOTICES_FILE).absolute()
notices.write_text(shipped_notices(entry[1] for entry in files + analysis.pure + analysis.scripts), "utf-8")
files.append((f"mlr_desktop/resources/{NOTICES_FILE}", str(notices), "DATA"))
modules = PYZ(analysis.pure)


def program(name, **options):
    return EXE(modules, analysis.scripts, exclude_binaries=True, name=name, upx=False, **options)


if sys.platform == "win32":
    from installer.windows_details import version_details

    programs = [
        program(name, console=console, icon=str(icons / "app.ico"), version=version_details(f"{name}.exe"))
        for name, console in ((NAME, False), (COMMAND, True))
    ]
else:
    identity = os.environ.get("MLR_CODESIGN_IDENTITY") or None
    programs = [program(COMMAND, console=sys.platform != "darwin", codesign_identity=identity)]
folder = COLLECT(*programs, files, name=COMMAND, upx=False)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=macos.APP,
        icon=str(icons / "app.icns"),
        bundle_identifier=macos.IDENTIFIER,
        info_plist=macos.PROPERTIES,
    )

"""The macOS application in a disk image, for the processor that it is built on."""

import platform
from pathlib import Path

from installer.project import FILE_TYPES, NAME, VERSION
from installer.pythons import native_python
from installer.tools import emptied, require, run, step

APP = f"{NAME}.app"
IDENTIFIER = "org.mlr-desktop.app"
PROPERTIES = {
    "CFBundleDisplayName": NAME,
    "CFBundleShortVersionString": VERSION,
    "CFBundleVersion": VERSION,
    "LSApplicationCategoryType": "public.app-category.business",
    "NSHighResolutionCapable": True,
    "CFBundleDocumentTypes": [
        {
            "CFBundleTypeName": "Workbook",
            "CFBundleTypeExtensions": list(FILE_TYPES),
            "CFBundleTypeRole": "Editor",
            # Listed under Open With, while a double click stays with Excel.
            "LSHandlerRank": "Alternate",
        }
    ],
}


def build(work: Path, dist: Path, identity: str) -> Path:
    if platform.system() != "Darwin":
        raise SystemExit("The macOS application can be built only on macOS, which has hdiutil and codesign.")
    require(dict.fromkeys(("hdiutil", "ditto", "codesign", "lipo"), "xcode-select --install"))
    app = native_python(work).freeze("macos", identity) / APP
    step("Packing the disk image")
    volume = emptied(work / "volume")
    run("ditto", app, volume / APP)
    (volume / "Applications").symlink_to("/Applications")
    image = dist / f"MLR-Desktop-{VERSION}-{platform.machine()}.dmg"
    run("hdiutil", "create", "-ov", "-format", "ULMO", "-volname", NAME, "-srcfolder", volume, image)
    if identity:
        run("codesign", "--timestamp", "--sign", identity, image)
    return image

"""The version details that Windows shows for a program. Runs in the Python being frozen."""

from PyInstaller.utils.win32 import versioninfo as info

from installer.project import NAME, SUMMARY, VERSION
from installer.windows import four_numbers

_ENGLISH, _UNICODE = 0x0409, 0x04B0


def version_details(file_name: str) -> info.VSVersionInfo:
    texts = {
        "ProductName": NAME,
        "FileDescription": NAME,  # Task Manager and "Open with" show this one.
        "Comments": SUMMARY,
        "ProductVersion": VERSION,
        "FileVersion": VERSION,
        "OriginalFilename": file_name,
    }
    table = info.StringTable(f"{_ENGLISH:04X}{_UNICODE:04X}", [info.StringStruct(*t) for t in texts.items()])
    return info.VSVersionInfo(
        info.FixedFileInfo(four_numbers(VERSION), four_numbers(VERSION)),
        [
            info.StringFileInfo([table]),
            info.VarFileInfo([info.VarStruct("Translation", [_ENGLISH, _UNICODE])]),
        ],
    )

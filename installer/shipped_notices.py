"""The licence notices for the files that a build really holds. Runs in the Python being frozen."""

import json
import platform
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from PySide6.QtCore import qVersion

from installer.project import COMMAND, HERE
from mlr_desktop.document.notices import Notice, format_notices, notice_of


def shipped_notices(sources: Iterable[str]) -> str:
    shipped = {Path(source) for source in sources}
    packages = [
        notice_of(distribution)
        for distribution in metadata.distributions(path=[sysconfig.get_path("purelib")])
        if distribution.name != COMMAND and any(file.locate() in shipped for file in distribution.files or [])
    ]
    return format_notices([_python(), _qt(), *packages, *_conda_libraries(shipped)])


def _python() -> Notice:
    folders = Path(sys.base_prefix), Path(sysconfig.get_path("stdlib"))
    licence = next(file for folder in folders for file in folder.glob("LICENSE*.txt"))
    return Notice("Python", platform.python_version(), "PSF-2.0", licence.read_text("utf-8", "replace"))


def _qt() -> Notice:
    """Qt's wheels hold no copy of the licence that they are used under."""
    parts = [(HERE / "licences" / f"{name}.txt").read_text("utf-8") for name in ("Qt", "LGPL-3.0", "GPL-3.0")]
    return Notice("Qt", qVersion(), "LGPL-3.0-only", "\n\n".join(parts))


def _conda_libraries(shipped: set[Path]) -> Iterator[Notice]:
    """A Python from conda-forge keeps zlib and its like in packages of their own."""
    prefix = Path(sys.base_prefix)
    for file in prefix.glob("conda-meta/*.json"):
        record = json.loads(file.read_bytes())
        if record["name"] != "python" and any(prefix / name in shipped for name in record["files"]):
            licences = sorted(Path(record["extracted_package_dir"]).glob("info/licenses/**/*"))
            plain = [
                licence for licence in licences if licence.is_file() and licence.suffix.lower() != ".rtf"
            ]
            text = "\n\n".join(licence.read_text("utf-8", "replace") for licence in plain)
            yield Notice(record["name"], record["version"], record["license"], text)

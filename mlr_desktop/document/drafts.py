"""The folders of unsaved work in the user's private app-data folder."""

import os
import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from mlr_desktop.files.recovery import kept_workbook, read_origin


class Draft(NamedTuple):
    folder: Path

    @property
    def name(self) -> str:
        return read_origin(self.folder).name

    @property
    def kept_at(self) -> datetime | None:
        """None if no work reached the folder."""
        path = kept_workbook(self.folder)
        return datetime.fromtimestamp(path.stat().st_mtime) if path else None

    @property
    def lock_path(self) -> Path:
        """Held for as long as a running program owns the draft."""
        return self.folder.with_suffix(".lock")

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def _drafts_folder(app_data: Path) -> Path:
    return app_data / "recovery"


def new_draft(app_data: Path) -> Draft:
    """A place for a draft. Its own folder is made once its lock is held."""
    for folder in (app_data, _drafts_folder(app_data)):
        with suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return Draft(_drafts_folder(app_data) / os.urandom(8).hex())


def all_drafts(app_data: Path) -> list[Draft]:
    return [Draft(folder) for folder in sorted(_drafts_folder(app_data).glob("*")) if folder.is_dir()]

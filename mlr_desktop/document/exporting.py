"""Exports a sheet for other programs."""

from pathlib import Path

from mlr_desktop.files.csv_export import write_csv
from mlr_desktop.workbook.book import Workbook
from mlr_desktop.workbook.editing.cell_texts import Speller
from mlr_desktop.workbook.number_formats import Separators
from mlr_desktop.workbook.progress import Progress, unwatched
from mlr_desktop.workbook.sheet import Sheet


def export_csv(
    book: Workbook,
    sheet: Sheet,
    path: Path,
    separators: Separators,
    progress: Progress = unwatched,
    *,
    as_displayed: bool = False,
) -> None:
    write_csv(Speller(book, separators, as_displayed), sheet, path, progress)

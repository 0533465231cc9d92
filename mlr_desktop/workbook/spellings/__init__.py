"""Numbers, dates and marks that were written as text."""

from mlr_desktop.workbook.spellings.conventions import Conventions
from mlr_desktop.workbook.spellings.meanings import Meaning, Reading
from mlr_desktop.workbook.spellings.reading import read_texts

__all__ = ["Conventions", "Meaning", "Reading", "read_texts"]

"""How the user's region writes numbers."""

from PySide6.QtCore import QLocale

from mlr_desktop.workbook.number_formats import Separators


def local_separators() -> Separators:
    locale = QLocale()
    return Separators(locale.decimalPoint(), locale.groupSeparator())

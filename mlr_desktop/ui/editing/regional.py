"""How the user's region writes numbers, dates and names of months."""

import re

from PySide6.QtCore import QLocale

from mlr_desktop.workbook.editing.entries import DATE_FORMATS
from mlr_desktop.workbook.editing.series import Cycles
from mlr_desktop.workbook.spellings import Conventions
from mlr_desktop.workbook.spellings.conventions import DateOrder

_ORDERS: dict[str, DateOrder] = {"d": "dmy", "M": "mdy", "y": "ymd"}


def local_conventions() -> Conventions:
    locale = QLocale()
    first = next(filter(_ORDERS.get, locale.dateFormat(QLocale.FormatType.ShortFormat)), "y")
    return Conventions(_ORDERS[first], "comma" if locale.decimalPoint() == "," else "point")


def list_separator() -> str:
    return ";" if local_conventions().decimal == "comma" else ","


def local_cycles() -> Cycles:
    locale = QLocale()
    return [
        [name(number, length) for number in range(1, count + 1)]
        for length in (QLocale.FormatType.LongFormat, QLocale.FormatType.ShortFormat)
        for name, count in ((locale.standaloneMonthName, 12), (locale.standaloneDayName, 7))
    ]


def local_date_format() -> str:
    code = DATE_FORMATS[local_conventions().date_order or "ymd"]
    is_dotted = "." in QLocale().dateFormat(QLocale.FormatType.ShortFormat)
    return code.replace("/", "\\.") if is_dotted else code


def local_currency_format() -> str:
    locale = QLocale() if QLocale().currencySymbol() else QLocale("en_US")
    before, after = re.split("7+", locale.toCurrencyString(7), maxsplit=1)
    return f'"{before}"#,##0.00"{after}"'.replace('""', "")

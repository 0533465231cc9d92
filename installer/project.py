"""What every installer says about the program, and the limits that it must meet."""

import argparse
from pathlib import Path

from mlr_desktop import __version__

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
NAME, COMMAND, VERSION = "MLR Desktop", "mlr-desktop", __version__
SUMMARY = "Multiple regression for people who work in Excel"
PYTHON_VERSION = "3.11"
FILE_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "xlsm": "application/vnd.ms-excel.sheet.macroEnabled.12",
    "xlsb": "application/vnd.ms-excel.sheet.binary.macroEnabled.12",
    "xls": "application/vnd.ms-excel",
    "ods": "application/vnd.oasis.opendocument.spreadsheet",
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
}


def add_folder_options(parser: argparse.ArgumentParser) -> None:
    def folder(text: str) -> Path:
        return Path(text).resolve()

    parser.add_argument("--work", type=folder, default=ROOT / "build", help="kept to make the next run quick")
    parser.add_argument("--dist", type=folder, default=ROOT / "dist", help="where the installers go")


def within_limit(product: Path, megabytes: int) -> Path:
    if (size := product.stat().st_size / 1e6) > megabytes:
        raise SystemExit(f"{product.name} is {size:.1f} MB, and the limit is {megabytes} MB.")
    return product

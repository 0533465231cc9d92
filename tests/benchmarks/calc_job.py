"""The whole job in LibreOffice Calc: start, open, LINEST on a new sheet, save.

Run by a Python that has the `uno` module: calc_job.py PROFILE INPUT ROWS COLUMNS [OUTPUT].
Without OUTPUT it only opens the file.
"""

import os
import subprocess
import sys
import time
from pathlib import Path

import uno
from com.sun.star.beans import PropertyValue
from com.sun.star.connection import NoConnectException


def connect(pipe):
    local = uno.getComponentContext()
    resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
    for _ in range(6000):
        try:
            context = resolver.resolve(f"uno:{pipe};StarOffice.ComponentContext")
            return context.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", context)
        except NoConnectException:
            time.sleep(0.01)
    raise TimeoutError("LibreOffice did not start")


def setting(name, value):
    return PropertyValue(Name=name, Value=value)


def main(profile, source, rows, columns, target=None):
    pipe = f"pipe,name=benchmark{os.getpid()};urp"
    office = subprocess.Popen(
        [
            "soffice",
            f"-env:UserInstallation={Path(profile).as_uri()}",
            "--headless",
            "--norestore",
            f"--accept={pipe};",
        ]
    )
    desktop = connect(pipe)
    options = [setting("Hidden", True)]
    if source.endswith(".csv"):
        options += [
            setting("FilterName", "Text - txt - csv (StarCalc)"),
            setting("FilterOptions", "44,34,76,1"),
        ]
    document = desktop.loadComponentFromURL(Path(source).as_uri(), "_blank", 0, tuple(options))
    data = document.Sheets.getByIndex(0)
    assert data.getCellByPosition(columns - 1, rows).String
    if target:
        y, x = (
            data.getCellRangeByPosition(left, 1, right, rows).AbsoluteName
            for left, right in ((0, 0), (1, columns - 1))
        )
        document.Sheets.insertNewByName("Regression", 1)
        output = document.Sheets.getByIndex(1).getCellRangeByPosition(0, 0, columns - 1, 4)
        output.setArrayFormula(f"=LINEST({y};{x};1;1)")
        assert 0 < output.getCellByPosition(0, 2).Value <= 1
        document.storeToURL(Path(target).as_uri(), (setting("FilterName", "Calc MS Excel 2007 XML"),))
    print("done", flush=True)
    document.close(True)
    desktop.terminate()
    office.wait()


if __name__ == "__main__":
    main(*sys.argv[1:3], int(sys.argv[3]), int(sys.argv[4]), *sys.argv[5:])

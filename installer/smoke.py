# /// script
# requires-python = ">=3.11"
# dependencies = ["openpyxl"]
# ///
"""Installs what is in dist/, uses it as a person would, and uninstalls it."""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from installer.project import add_folder_options
from installer.tools import emptied
from installer.trial import debian, native, wine

TRIALS = {
    "windows": native.try_windows if sys.platform == "win32" else wine.try_setup,
    "linux": debian.try_package,
    "macos": native.try_macos,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", choices=TRIALS)
    add_folder_options(parser)
    options = parser.parse_args()
    evidence = emptied(options.work / f"smoke-{options.system}")
    TRIALS[options.system](options.dist, options.work, evidence)
    print(f"Passed. What it saw and saved is in {evidence}")


if __name__ == "__main__":
    main()

# /// script
# requires-python = ">=3.11"
# ///
"""Builds an installer into dist/ from the pinned dependencies."""

import argparse
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from installer import linux, macos, windows
from installer.project import add_folder_options

BUILDERS = {"windows": windows.build, "linux": linux.build, "macos": macos.build}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", choices=BUILDERS)
    add_folder_options(parser)
    parser.add_argument(
        "--sign",
        default="",
        metavar="IDENTITY",
        help="a certificate's thumbprint (windows), a GPG key (linux) or a Developer ID (macos)",
    )
    options = parser.parse_args()
    work = options.work / options.system
    for folder in (work, options.dist):
        folder.mkdir(parents=True, exist_ok=True)
    product = BUILDERS[options.system](work, options.dist, options.sign)
    print(f"Built {product} ({product.stat().st_size / 1e6:.1f} MB)")


if __name__ == "__main__":
    main()

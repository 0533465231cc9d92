"""Where test data lives, and the outside programs that tests use as judges."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
SHARED = ROOT.parent / "shared"


def needs(available, reason):
    """Skip on a plain clone. CI has everything, so there a missing piece fails the test."""
    return pytest.mark.skipif(not available and not os.environ.get("MLR_REQUIRE_ALL_TESTS"), reason=reason)


needs_shared = needs(SHARED.is_dir(), "other people's workbooks are read from ../shared, which is absent")
needs_libreoffice = needs(shutil.which("soffice"), "LibreOffice is not installed")


def convert_with_libreoffice(path, target, folder):
    """Convert a file; `target` is a --convert-to value such as "csv" or "pdf". Returns the new file."""
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        target,
        "--outdir",
        folder / "converted",
        path,
    ]
    subprocess.run(command, check=True, capture_output=True, timeout=180)
    return folder / "converted" / f"{path.stem}.{target.split(':')[0]}"
